// The kernels of the accuracy benchmark.
#pragma once

#include "arrays.h"

typedef struct {
  const char *name;      // of the function, which is how the profile knows it
  double (*batch)(void); // a few microseconds of work
  Array arrays[4];       // up to NONE
} Kernel;

// Ends with a kernel that has no name.
extern const Kernel kernels[];
