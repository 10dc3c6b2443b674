/* From an address to the array that holds it. */
#ifndef PARLANCE_ATTACH_VARIABLES_LOCATING_H
#define PARLANCE_ATTACH_VARIABLES_LOCATING_H

#include "attach/stacks/stacks.h"
#include "maprt/shadow/shadow.h"

/* Where the code was that used the address. Either may be NULL. */
struct viewpoint {
  struct stack *guide, *own;
};

/* The latest `struct stack` of each thread, the initial one's first. The caller keeps it so. */
extern GPtrArray *latest_stacks;

/* It has no owner if no variable leads there. */
struct extent locate(uint64_t address, struct viewpoint viewpoint);
/* Reads the globals' debug information, which would otherwise hold up the first sample. */
void locating_prepare(void);

#endif
