/* Names what clean code allocates on a line with several calls, as in `x(n), y(n)`. The line alone
 * does not tell which of them it was. */
#ifndef PARLANCE_NVMODEL_NAMING_DOUBTS_H
#define PARLANCE_NVMODEL_NAMING_DOUBTS_H

#include "nvmodel/naming/context.h"

/* Each `struct context` has followed its flows. One stays as it is unless the evidence decides. */
void doubts_settle(const struct process *process, GArray *contexts);

#endif
