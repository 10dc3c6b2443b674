/* Declares the kinds that an answer can be broken down by. */
#include "nvmodel/question/names.h"
#include "nvmodel/question/parts.h"

struct grouping {
  const char *kind;
  const char *key, *second_key; /* of a cost; the columns have them as `key` and `second_key` */
  const char *columns;
  const char *joins;
};

#define NOUN_JOINS "LEFT JOIN noun n ON n.id = key LEFT JOIN file f ON f.id = n.file"
#define NOUN_COLUMNS(name, kind)                                                                   \
  "coalesce(" name ", '(no " kind ")') AS name, f.path AS file, n.line"
#define BY_NOUN(kind, key) {kind, key, "NULL", NOUN_COLUMNS("n.name", kind), NOUN_JOINS}
#define BY_SCOPE(kind) BY_NOUN(kind, "(SELECT " kind " FROM sas WHERE id = c.sas)")
#define BY_OBJECT(kind)                                                                            \
  BY_NOUN(kind, "(SELECT id FROM noun WHERE id = c.object AND kind = '" kind "')")

#define SENTENCE_COLUMNS                                                                           \
  "coalesce(n.name, '(no sentence)') AS name, n.sentence_verb AS verb, n.sentence_level AS level"

static const struct grouping groupings[] = {
    BY_NOUN("array", "c.array"),
    {"field", "c.array", "c.field",
     "coalesce(n.name || '.' || second_key, n.name, '(no array)') AS name, n.name AS array, "
     "second_key AS field",
     NOUN_JOINS},
    BY_SCOPE("function"),
    {"loop", "(SELECT loop FROM sas WHERE id = c.sas)", "NULL",
     NOUN_COLUMNS("f.path || ':' || n.line",
                  "loop") ", "
                          "(SELECT name FROM noun WHERE id = n.function) AS function",
     NOUN_JOINS},
    BY_SCOPE("construct"),
    {"line", "iif(c.line, c.file, NULL)", "iif(c.file, nullif(c.line, 0), NULL)",
     "coalesce(f.path || ':' || second_key, '(no line)') AS name, f.path AS file, "
     "second_key AS line",
     "LEFT JOIN file f ON f.id = key"},
    {"thread", "c.thread", "NULL", "'' || h.number AS name, p.rank, p.pid, h.number AS thread",
     "JOIN thread h ON h.id = key JOIN process p ON p.id = h.process"},
    {"rank", "(SELECT rank FROM thread h JOIN process p ON p.id = h.process WHERE h.id = c.thread)",
     "NULL", "'' || key AS name, key AS rank", ""},
    {"peer", "c.peer", "NULL", "coalesce('' || key, '(no peer)') AS name, key AS peer", ""},
    BY_SCOPE("phase"),
    {"sentence", "(SELECT sentence FROM sas WHERE id = c.sas)", "NULL", SENTENCE_COLUMNS,
     NOUN_JOINS},
    BY_OBJECT("file"),
    BY_OBJECT("lock"),
    BY_OBJECT("communicator"),
    BY_OBJECT("window"),
    {"verb", "c.verb", "c.level", "key AS name, second_key AS level", ""},
};

static char *select_rows(const struct query *query, const struct grouping *by,
                         const char *figures) {
  return g_strdup_printf("SELECT %s, value, exact, samples FROM (SELECT %s AS key, %s AS "
                         "second_key, %s FROM metrics c WHERE 1%s GROUP BY 1, 2) %s WHERE value "
                         "ORDER BY value DESC, key, second_key",
                         by->columns, by->key, by->second_key, figures, query->conditions->str,
                         by->joins);
}

/* A level that the program declared has no column in `sas`: its innermost sentence is sought. */
static char *select_declared(struct query *query, const char *kind, const char *figures) {
  int typed = query_add_parameter(query, kind);
  g_autofree char *key = g_strdup_printf(
      "(WITH RECURSIVE outward(id) AS (SELECT c.sas UNION SELECT parent FROM outward JOIN sas "
      "USING (id)) SELECT scope FROM outward JOIN sas s USING (id) JOIN noun n ON n.id = scope "
      "WHERE sentence_level = ?%d ORDER BY s.id DESC LIMIT 1)",
      typed);
  struct grouping by = {kind, key, "NULL", SENTENCE_COLUMNS, NOUN_JOINS};
  return select_rows(query, &by, figures);
}

char *grouping_sql(struct query *query, struct span word, const char *figures) {
  g_autofree char *kind = span_text(query->text, word);
  g_string_append_printf(query->reading, " by %s", kind);
  g_autoptr(GPtrArray) kinds = g_ptr_array_new();
  for (size_t i = 0; i < G_N_ELEMENTS(groupings); i++) {
    if (g_str_equal(groupings[i].kind, kind)) return select_rows(query, &groupings[i], figures);
    g_ptr_array_add(kinds, (char *)groupings[i].kind);
  }
  g_autoptr(GPtrArray) declared = query_names(query, "SELECT DISTINCT sentence_level FROM noun");
  if (!declared) return NULL;
  if (names_have(declared, kind)) return select_declared(query, kind, figures);
  for (guint i = 0; i < declared->len; i++)
    if (!names_have(kinds, declared->pdata[i])) g_ptr_array_add(kinds, declared->pdata[i]);
  query_fail_unknown(query, word, "kind", kinds, kinds->len);
  return NULL;
}
