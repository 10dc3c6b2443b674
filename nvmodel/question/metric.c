/* Finds the metrics among the columns of `metrics`, and says when each is measured and exact. */
#include "nvmodel/question/metric.h"

#include <string.h>

/* The other columns are keys, which `metrics` passes on from `cost` and `verb`. */
static const char metric_names_sql[] =
    "SELECT name FROM pragma_table_info('metrics') WHERE name IN ('seconds', 'count') "
    "OR name NOT IN (SELECT name FROM pragma_table_info('cost') "
    "UNION SELECT name FROM pragma_table_info('verb')) ORDER BY cid";

/* A metric that is not listed is timed or counted in every run. */
static const struct basis {
  const char *metric;
  const char *measured; /* a column of that view */
  const char *samples;  /* the metric that says how many samples it rests on, if any */
} bases[] = {
    {"seconds", "time", "samples"},       {"stall_seconds", "stalls", "stall_samples"},
    {"fault_seconds", "time", "samples"}, {"allocator_seconds", "time", "samples"},
    {"stall_samples", "stalls", NULL},    {"page_faults", "faults", NULL},
    {"bytes_read", "bytes", NULL},        {"bytes_written", "bytes", NULL},
    {"entries", "bytes", NULL},           {"iterations", "bytes", NULL},
    {"wait_seconds", "waits", NULL},      {"sent_bytes", "messages", NULL},
    {"received_bytes", "messages", NULL}, {"message_seconds", "messages", NULL},
};

static struct basis basis_of(const char *metric) {
  for (size_t i = 0; i < G_N_ELEMENTS(bases); i++)
    if (strcmp(bases[i].metric, metric) == 0) return bases[i];
  return (struct basis){.metric = metric};
}

static enum unit_kind unit_of(const char *metric) {
  if (g_str_has_suffix(metric, "seconds")) return UNIT_SECONDS;
  return strstr(metric, "bytes") ? UNIT_BYTES : UNIT_COUNT;
}

bool metric_resolve(struct query *query, struct span word, struct metric *metric) {
  g_autoptr(GPtrArray) names = query_names(query, metric_names_sql);
  if (!names) return false;
  g_autofree char *name = span_text(query->text, word);
  if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
    return query_fail_unknown(query, word, "metric", names, names->len);
  g_string_append(query->reading, name);
  *metric = (struct metric){g_strdup(name), unit_of(name), basis_of(name).samples != NULL};
  return true;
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
  return metric->unit == UNIT_BYTES && g_strcmp0(basis_of(metric->name).measured, "bytes") == 0;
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
  if (metric->is_sampled) return g_strdup("0");
  char *estimated = sqlite3_mprintf("NOT total(c.\"%w\" AND c.estimated)", metric->name);
  GString *sql = g_string_new(estimated);
  sqlite3_free(estimated);
  struct basis basis = basis_of(metric->name);
  if (g_strcmp0(basis.measured, "bytes") == 0) {
    g_string_append(sql, " AND (SELECT ended FROM measured)");
    if (is_traffic(metric)) append_array_doubt(sql, query, basis.metric, is_of_one_array);
  }
  return g_string_free(sql, FALSE);
}

char *metric_columns(const struct query *query, const struct metric *metric, bool is_of_one_array) {
  struct basis basis = basis_of(metric->name);
  g_autofree char *exact = exactness(query, metric, is_of_one_array);
  g_autofree char *lacks =
      is_traffic(metric) ? any_array(query, "no_bytes IS NULL") : g_strdup("0");
  const char *measured = basis.measured ? basis.measured : "1";
  char *sum = sqlite3_mprintf(
      metric->unit == UNIT_SECONDS ? "total(c.\"%w\")" : "CAST(round(total(c.\"%w\")) AS INTEGER)",
      metric->name);
  char *samples = basis.samples ? sqlite3_mprintf("CAST(round(total(iif(c.\"%w\", c.%s, 0))) AS "
                                                  "INTEGER)",
                                                  metric->name, basis.samples)
                                : NULL;
  char *columns = g_strdup_printf(
      "coalesce(nullif(%s, 0), iif(%s, NULL, %s)) * (SELECT %s FROM measured) AS value, "
      "(%s) * (SELECT %s FROM measured) AS exact, %s AS samples",
      sum, lacks, sum, measured, exact, measured, samples ? samples : "NULL");
  sqlite3_free(sum);
  sqlite3_free(samples);
  return columns;
}
