/* One file of the rulebook, as its keys and their texts. docs/rules.md gives the form. */
#ifndef PARLANCE_NVMODEL_DIAGNOSIS_RULE_H
#define PARLANCE_NVMODEL_DIAGNOSIS_RULE_H

#include <glib.h>
#include <stdbool.h>

#define RULE_SUFFIX ".rule"
#define TEMPLATE_SUFFIX ".template"

enum { MAX_RULE_BYTES = 64 << 10 };

struct clause {
  char *text;
  const char *path; /* the rule's or its template's */
  int line;
};

struct rule {
  char *name; /* of the file, without folder and suffix */
  char *path;
  bool is_built_in;
  GHashTable *clauses; /* by key; a parameter's starts with `$` */
};

/* Functions here set `*error` to one line that starts with the file's path, for g_free(). */
struct rule *rule_parse(const char *path, const char *text, size_t size, char **error);
/* Adds the template's clauses that the rule lacks, and puts the parameters in their places.
 * `template` may be NULL. */
bool rule_complete(struct rule *rule, const struct rule *template, char **error);
void rule_free(struct rule *rule);

/* NULL if it has no such key. */
const char *rule_text(const struct rule *rule, const char *key);
/* "PATH:LINE: KEY: " and the message. */
G_GNUC_PRINTF(3, 4)
char *rule_fault(const struct rule *rule, const char *key, const char *format, ...);

#endif
