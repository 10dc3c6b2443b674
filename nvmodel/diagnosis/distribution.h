/* The SQL functions that fit a distribution to an array's uses; docs/rules.md describes them. */
#ifndef PARLANCE_NVMODEL_DIAGNOSIS_DISTRIBUTION_H
#define PARLANCE_NVMODEL_DIAGNOSIS_DISTRIBUTION_H

#include <sqlite3.h>

void distribution_add_functions(sqlite3 *profile);

#endif
