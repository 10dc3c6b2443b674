/* Who keeps an allocation, according to the source of the calls that lead to it. */
#ifndef PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_NAME_FROM_SOURCE_H
#define PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_NAME_FROM_SOURCE_H

#include "nvmodel/naming/uninstrumented/call.h"

struct inferred_name name_from_source(const struct call *calls, unsigned count);

#endif
