/* Binds and runs the SQL that a question needs. */
#include "nvmodel/question/query.h"

#include "nvmodel/definitions/expansion.h"
#include "nvmodel/question/names.h"

int query_add_parameter(struct query *query, const char *value) {
  g_ptr_array_add(query->parameters, g_strdup(value));
  return (int)query->parameters->len;
}

sqlite3_stmt *query_prepare(struct query *query, const char *sql) {
  g_autofree char *expanded = definitions_expand(sql);
  g_autoptr(sqlite3_stmt) statement = sql_prepare(query->profile, expanded);
  int count = MIN(sqlite3_bind_parameter_count(statement), (int)query->parameters->len);
  for (int i = 0; i < count && !sqlite3_errcode(query->profile); i++)
    sqlite3_bind_text(statement, i + 1, query->parameters->pdata[i], -1, SQLITE_TRANSIENT);
  return sqlite3_errcode(query->profile) ? NULL : g_steal_pointer(&statement);
}

GPtrArray *query_names(struct query *query, const char *sql) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  FOR_EACH_ROW(row, query->profile, sql) {
    if (sql_text_at(row, 0)) g_ptr_array_add(names, g_strdup(sql_text_at(row, 0)));
  }
  return sqlite3_errcode(query->profile) ? NULL : g_steal_pointer(&names);
}

bool query_fail_unknown(struct query *query, struct span at, const char *what,
                        const GPtrArray *names, unsigned most) {
  g_autofree char *typed = span_text(query->text, at);
  g_autofree char *near = names_suggest(names, typed);
  g_autofree char *some = names_join(names, most);
  if (!names->len) return question_fail(query->fault, at, "the profile has no %s at all", what);
  return question_fail(query->fault, at, "there is no %s '%s'; %s%s", what, typed,
                       near ? "" : "choose from ", near ? near : some);
}
