/* The source files that debug information names, as they are on the disk now. */
#ifndef PARLANCE_NVMODEL_MODULES_SOURCE_TEXT_H
#define PARLANCE_NVMODEL_MODULES_SOURCE_TEXT_H

#include "nvmodel/binary/debug_info/debug_info.h"
#include "nvmodel/modules/unit.h"
#include "nvmodel/source/language.h"

/* The run's file of that path, with its text, or else with a note that it may have changed. */
struct source_file *source_of_plain_code(struct model *model, const struct module *module,
                                         struct debug_info *info, const char *path);

#endif
