/* What the kernel did for an array, as a tree of its calls. */
#ifndef PARLANCE_VIEWER_REPORTS_ARRAY_KERNEL_TREE_H
#define PARLANCE_VIEWER_REPORTS_ARRAY_KERNEL_TREE_H

#include "nvmodel/units/units.h"
#include "viewer/data/rows.h"
#include "viewer/terminal/terminal.h"

/* Takes rows of `kernel_stacks`, and writes nothing if there are none. */
void kernel_tree_write(const struct terminal *terminal, const struct rows *stacks,
                       struct time_scale scale);

#endif
