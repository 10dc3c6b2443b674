/* Tells an edited source without a checksum, where a copy has made its binary look newer. */
#ifndef PARLANCE_NVMODEL_BINARY_DEBUG_INFO_MOVED_LINES_H
#define PARLANCE_NVMODEL_BINARY_DEBUG_INFO_MOVED_LINES_H

#include "nvmodel/binary/debug_info/debug_info.h"

/* Whether what the unit declares in that file now stands on other lines. */
bool lines_have_moved(struct debug_info *info, uint64_t unit, const char *path);

#endif
