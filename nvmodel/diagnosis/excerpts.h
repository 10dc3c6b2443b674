/* The SQL functions with which rules read the program's source. */
#ifndef PARLANCE_NVMODEL_DIAGNOSIS_EXCERPTS_H
#define PARLANCE_NVMODEL_DIAGNOSIS_EXCERPTS_H

#include <sqlite3.h>

void excerpts_add_functions(sqlite3 *profile);

#endif
