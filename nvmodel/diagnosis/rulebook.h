/* The rules of one diagnosis: ours, and those in the user's folder. Together they are a tree. */
#ifndef PARLANCE_NVMODEL_DIAGNOSIS_RULEBOOK_H
#define PARLANCE_NVMODEL_DIAGNOSIS_RULEBOOK_H

#include "nvmodel/diagnosis/rule.h"

enum { MAX_RULE_FILES = 1000 };

struct rulebook {
  GTree *rules, *templates; /* by name */
};

/* `folder` may be NULL. A file in it replaces ours of the same name. On failure returns NULL, and
 * `*error` is one line for g_free(). */
struct rulebook *rulebook_load(const char *folder, char **error);
void rulebook_free(struct rulebook *book);

/* The rules that refine `name`, or with NULL those at the top, by precedence and then by name: a
 * rule may ask what those before it found. */
GPtrArray *rulebook_children(const struct rulebook *book, const char *name);

#endif
