/* Makes the table of verbs. */
#include "nvmodel/definitions/verbs.h"

#include <glib.h>

G_STATIC_ASSERT(COST_VERBS < 8 * sizeof(verb_group));

#define ROW(id, name, level)                                                                       \
  {name, level, VERB_IS_IN(id, WAIT_VERBS), VERB_IS_IN(id, SAMPLED_VERBS)},
const struct verb cost_verbs[COST_VERBS] = {EACH_VERB(ROW)};

bool verb_name_is_in(const char *name, verb_group group) {
  for (int verb = 0; verb < COST_VERBS; verb++)
    if (g_strcmp0(cost_verbs[verb].name, name) == 0) return VERB_IS_IN(verb, group);
  return false;
}
