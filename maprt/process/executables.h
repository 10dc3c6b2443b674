/* Looks at a program that is about to be started. Safe in the child of a vfork; keeps errno. */
#ifndef PARLANCE_MAPRT_PROCESS_EXECUTABLES_H
#define PARLANCE_MAPRT_PROCESS_EXECUTABLES_H

#include "maprt/os/system.h"

struct executable {
  int folder; /* as for `openat`; the program itself if the path is empty */
  const char *path;
  bool is_on_path; /* a name without a slash is looked for on PATH */
};

/* Whether it is, or is a script for, a program that is sure to honour LD_PRELOAD as this one did.
 */
bool executable_preloads(struct executable program);

#endif
