/* Makes the table of verbs. */
#include "nvmodel/definitions/verbs.h"

#include <glib.h>

G_STATIC_ASSERT(COST_VERBS < 8 * sizeof(verb_group));

#define ROW(id, name, level) {name, level, (WAIT_VERBS >> (id)) & 1, (SAMPLED_VERBS >> (id)) & 1},
const struct verb cost_verbs[COST_VERBS] = {EACH_VERB(ROW)};

bool verb_is_in(const char *name, verb_group group) {
  for (int verb = 0; verb < COST_VERBS; verb++)
    if (g_strcmp0(cost_verbs[verb].name, name) == 0) return (group >> verb) & 1;
  return false;
}
