/* The sizes that the model assumes of the measured machine. */
#ifndef PARLANCE_NVMODEL_DEFINITIONS_MACHINE_H
#define PARLANCE_NVMODEL_DEFINITIONS_MACHINE_H

enum { CACHE_LINE_BYTES = 64, PAGE_BYTES = 4096 };

#endif
