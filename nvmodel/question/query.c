/* Binds and runs the SQL that a question needs. */
#include "nvmodel/question/query.h"

#include "nvmodel/definitions/expansion.h"
#include "nvmodel/question/names.h"

struct query query_new(sqlite3 *profile, const char *text, struct question_fault *fault) {
  return (struct query){.profile = profile,
                        .text = text,
                        .fault = fault,
                        .conditions = g_string_new(NULL),
                        .parameters = g_ptr_array_new_with_free_func(g_free),
                        .reading = g_string_new(NULL)};
}

void query_clear(struct query *query) {
  g_string_free(query->conditions, TRUE);
  g_ptr_array_unref(query->parameters);
  g_string_free(query->reading, TRUE);
}

int query_add_parameter(struct query *query, const char *value) {
  g_ptr_array_add(query->parameters, g_strdup(value));
  return (int)query->parameters->len;
}

static void blame_profile(struct query *query) {
  *query->fault = (struct question_fault){
      .message = g_strdup_printf("'%s' is damaged (%s); make it again with 'parlance run'",
                                 sqlite3_db_filename(query->profile, "main"),
                                 sqlite3_errmsg(query->profile))};
}

sqlite3_stmt *query_prepare(struct query *query, const char *sql) {
  sqlite3_stmt *statement = NULL;
  g_autofree char *expanded = definitions_expand(sql);
  int status = sqlite3_prepare_v2(query->profile, expanded, -1, &statement, NULL);
  int count = MIN(sqlite3_bind_parameter_count(statement), (int)query->parameters->len);
  for (int i = 0; status == SQLITE_OK && i < count; i++)
    status = sqlite3_bind_text(statement, i + 1, query->parameters->pdata[i], -1,
                               SQLITE_TRANSIENT); /* NOLINT(performance-no-int-to-ptr) */
  if (status == SQLITE_OK) return statement;
  query_finish(query, statement, status);
  return NULL;
}

bool query_finish(struct query *query, sqlite3_stmt *statement, int status) {
  if (status != SQLITE_DONE) blame_profile(query);
  sqlite3_finalize(statement);
  return status == SQLITE_DONE;
}

GPtrArray *query_names(struct query *query, const char *sql) {
  sqlite3_stmt *statement = query_prepare(query, sql);
  if (!statement) return NULL;
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  int status;
  while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
    const char *name = (const char *)sqlite3_column_text(statement, 0);
    if (name) g_ptr_array_add(names, g_strdup(name));
  }
  return query_finish(query, statement, status) ? g_steal_pointer(&names) : NULL;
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
