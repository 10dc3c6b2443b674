/* What a thread that is in a library is doing there, as far as the names on its stack tell. */
#ifndef PARLANCE_ATTACH_RECORDING_ACTIVITIES_H
#define PARLANCE_ATTACH_RECORDING_ACTIVITIES_H

#include "attach/stacks/stacks.h"
#include "format/records.h"

enum activity_kind { IS_WORKING, IS_WAITING, IS_READING, IS_WRITING, IS_ALLOCATING, IS_UNMAPPING };

struct activity {
  enum activity_kind kind;
  enum wait_kind wait_kind;
};

struct activity activity_of(const struct stack *stack, bool is_asleep);

#endif
