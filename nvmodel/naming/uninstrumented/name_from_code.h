/* Who keeps an allocation, according to the code after each call and the places of variables. */
#ifndef PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_NAME_FROM_CODE_H
#define PARLANCE_NVMODEL_NAMING_UNINSTRUMENTED_NAME_FROM_CODE_H

#include "nvmodel/naming/uninstrumented/call.h"

struct inferred_name name_from_code(const struct call *calls, unsigned count);

#endif
