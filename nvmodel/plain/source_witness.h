/* Who keeps an allocation, according to the source of the calls that lead to it. */
#ifndef PARLANCE_NVMODEL_PLAIN_SOURCE_WITNESS_H
#define PARLANCE_NVMODEL_PLAIN_SOURCE_WITNESS_H

#include "nvmodel/plain/binary.h"

struct keeper source_witness(const struct call *calls, unsigned count);

#endif
