/* Puts a question's metric, clauses and grouping together. */
#include "nvmodel/question/answer.h"

#include "nvmodel/question/parts.h"

static bool prepare(struct answer *answer, struct query *query, const struct question *question) {
  answer->metric = metric_resolve(query, question->metric);
  if (!answer->metric || !clauses_resolve(query, question)) return false;
  g_autofree char *figures = metric_columns(query, answer->metric, false);
  g_autofree char *total =
      g_strdup_printf("SELECT %s FROM metrics c WHERE 1%s", figures, query->conditions->str);
  answer->total = query_prepare(query, total);
  if (!answer->total || span_is_empty(question->by)) return answer->total != NULL;
  answer->kind = span_text(question->text, question->by);
  bool is_by_array = g_str_equal(answer->kind, "array") || g_str_equal(answer->kind, "field");
  g_autofree char *row_figures = metric_columns(query, answer->metric, is_by_array);
  g_autofree char *rows = grouping_sql(query, question->by, row_figures);
  answer->rows = rows ? query_prepare(query, rows) : NULL;
  return answer->rows != NULL;
}

bool answer_prepare(struct answer *answer, sqlite3 *profile, const struct question *question,
                    struct question_fault *fault) {
  *answer = (struct answer){0};
  *fault = (struct question_fault){0};
  g_autoptr(GString) conditions = g_string_new(NULL), reading = g_string_new(NULL);
  g_autoptr(GPtrArray) parameters = g_ptr_array_new_with_free_func(g_free);
  struct query query = {profile, question->text, fault, conditions, parameters, reading, 0};
  bool prepared = prepare(answer, &query, question);
  if (!prepared && !fault->message)
    fault->message = g_strdup_printf("'%s' is damaged (%s); make it again with 'parlance run'",
                                     sqlite3_db_filename(profile, "main"), sqlite3_errmsg(profile));
  answer->reading = g_strdup(reading->str);
  return prepared;
}

void answer_clear(struct answer *answer) {
  g_free(answer->reading);
  g_free(answer->kind);
  sqlite3_finalize(answer->total);
  sqlite3_finalize(answer->rows);
}
