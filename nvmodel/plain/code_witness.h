/* Who keeps an allocation, according to the code after each call and the places of variables. */
#ifndef PARLANCE_NVMODEL_PLAIN_CODE_WITNESS_H
#define PARLANCE_NVMODEL_PLAIN_CODE_WITNESS_H

#include "nvmodel/plain/binary.h"

struct keeper code_witness(const struct call *calls, unsigned count);

#endif
