/* Tests one rule at each of its foci, without letting it write or run for ever. */
#ifndef PARLANCE_NVMODEL_DIAGNOSIS_EXPERIMENT_H
#define PARLANCE_NVMODEL_DIAGNOSIS_EXPERIMENT_H

#include "nvmodel/diagnosis/rule.h"

#include <sqlite3.h>

/* On failure, both set `*error` to one line that names the rule's file, for g_free(). */

/* Finds what is wrong with a rule without running it. */
bool experiment_check(sqlite3 *profile, const struct rule *rule, char **error);
/* Adds rows to the table `tested`, under this id of `hypothesis`. */
bool experiment_run(sqlite3 *profile, const struct rule *rule, int hypothesis, char **error);

#endif
