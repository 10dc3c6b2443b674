/* Sums a metric in SQL, and says when the sum is measured and exact. */
#include "nvmodel/question/names.h"
#include "nvmodel/question/parts.h"

/* Each event that the run has sampled is a metric of its own: a sum over several means nothing. */
const struct metric *metric_resolve(struct query *query, struct span word) {
  g_autofree char *name = span_text(query->text, word);
  const struct metric *metric = metric_named(name), *of_events = &metrics[METRIC_events];
  g_string_append(query->reading, name);
  if (metric && !metric->is_derived && metric != of_events) return metric;
  g_autoptr(GPtrArray) names = query_names(query, "SELECT name FROM noun WHERE kind = 'event'");
  if (!names) return NULL;
  if (names_have(names, name)) {
    g_string_append_printf(query->conditions,
                           " AND c.object IN (SELECT id FROM noun WHERE name = ?%d)",
                           query_add_parameter(query, name));
    return of_events;
  }
  for (metric = metrics; metric < metrics + METRIC_COUNT; metric++)
    if (!metric->is_derived && metric != of_events) g_ptr_array_add(names, g_strdup(metric->name));
  query_fail_unknown(query, word, "metric", names, names->len);
  return NULL;
}

/* Whether one of the arrays that are asked about, or any if none is, meets a condition. */
static char *any_array(const struct query *query, const char *condition) {
  g_autofree char *among =
      query->arrays
          ? g_strdup_printf(" AND noun IN (SELECT value FROM json_each(?%d))", query->arrays)
          : g_strdup("");
  return g_strdup_printf("EXISTS (SELECT 1 FROM array_counts WHERE %s%s)", condition, among);
}

static bool is_traffic(const struct metric *metric) {
  return metric->unit == UNIT_BYTES && metric->basis == BASIS_COUNTED;
}

/* Accesses that went uncounted leave no row, so an array's doubt holds even for a zero, and for any
 * sum that the array could be in. */
static void append_array_doubt(GString *sql, const struct query *query, const char *metric,
                               bool is_of_one_array) {
  g_autofree char *doubt = any_array(query, query->arrays ? "NOT exact" : "no_bytes IS NULL");
  g_string_append_printf(
      sql, " AND NOT total(c.%s AND c.array IN (SELECT noun FROM array_counts WHERE NOT exact))",
      metric);
  if (!is_of_one_array) g_string_append_printf(sql, " AND NOT %s", doubt);
}

static char *exactness(const struct query *query, const struct metric *metric,
                       bool is_of_one_array) {
  if (metric->basis == BASIS_SAMPLED || metric == &metrics[METRIC_events]) return g_strdup("0");
  GString *sql = g_string_new(NULL);
  g_string_printf(sql, "NOT total(c.%s AND c.estimated)", metric->name);
  if (metric->basis == BASIS_COUNTED) g_string_append(sql, " AND (SELECT ended FROM measured)");
  if (is_traffic(metric)) append_array_doubt(sql, query, metric->name, is_of_one_array);
  return g_string_free(sql, FALSE);
}

char *metric_columns(const struct query *query, const struct metric *metric, bool is_of_one_array) {
  g_autofree char *exact = exactness(query, metric, is_of_one_array);
  g_autofree char *lacks =
      is_traffic(metric) ? any_array(query, "no_bytes IS NULL") : g_strdup("0");
  const char *measured = metric->measured ? metric->measured : "1";
  g_autofree char *sum = g_strdup_printf(
      metric->unit == UNIT_SECONDS ? "total(c.%s)" : "CAST(round(total(c.%s)) AS INTEGER)",
      metric->name);
  g_autofree char *samples =
      metric->samples ? g_strdup_printf("CAST(round(total(iif(c.%s, c.%s, 0))) AS INTEGER)",
                                        metric->name, metric->samples)
                      : g_strdup("NULL");
  return g_strdup_printf(
      "coalesce(nullif(%s, 0), iif(%s, NULL, %s)) * (SELECT %s FROM measured) AS value, "
      "(%s) * (SELECT %s FROM measured) AS exact, %s AS samples",
      sum, lacks, sum, measured, exact, measured, samples);
}
