/* Sums costs as they pass, so that the totals of a large run need not sort all its rows. */
#include "nvmodel/writer/cost_rows.h"

#include "nvmodel/binary/elf/unit_table.h"
#include "nvmodel/profile/schema.h"

#include <string.h>

/* A total over so many rows takes a reader under a tenth of a second. Taking them all would add
 * several times that to the run. */
enum { FEW_COSTS = 50000 };

struct cost_rows {
  struct sql_output *output;
  int64_t thread; /* the latest */
  int64_t count;
  struct costs *pooled;  /* the rows after the first FEW_COSTS, summed over threads */
  struct costs *by_loop; /* the first FEW_COSTS, and in the end all */
  GHashTable *set_of_loop;
};

struct cost_rows *cost_rows_new(struct sql_output *output) {
  struct cost_rows *rows = g_new0(struct cost_rows, 1);
  rows->output = output;
  rows->pooled = costs_new();
  rows->by_loop = costs_new();
  rows->set_of_loop = g_hash_table_new(NULL, NULL);
  return rows;
}

void cost_rows_free(struct cost_rows *rows) {
  costs_free(rows->pooled);
  costs_free(rows->by_loop);
  g_hash_table_unref(rows->set_of_loop);
  g_free(rows);
}

static void add_cost(struct cost_rows *rows, const char *table, const struct cost *cost) {
  const struct noun *scope = cost->sas ? cost->sas->scope : NULL;
  const struct noun *array = cost->array ? cost->array->noun : NULL;
  struct sql_value row[] = {sql_integer(rows->thread),
                            SQL_ID(cost->sas),
                            SQL_ID(scope),
                            SQL_ID(cost->file),
                            sql_nonzero(cost->line),
                            SQL_ID(array),
                            sql_text(cost->field),
                            sql_integer(cost->verb),
                            sql_text(table_pattern_name(cost->pattern)),
                            SQL_ID(cost->cause),
                            sql_real(cost->seconds),
                            sql_integer(cost->bytes),
                            sql_real(cost->count),
                            sql_integer(cost->is_estimated),
                            SQL_ID(cost->alias),
                            SQL_ID(cost->among),
                            sql_nonzero(cost->stride),
                            sql_real(cost->line_bytes),
                            SQL_ID(cost->object),
                            cost->peer ? sql_integer(cost->peer - 1) : sql_null(),
                            sql_text(cost->buffering),
                            cost->buffering ? sql_integer(cost->system_calls) : sql_null(),
                            sql_text(cost->file_pattern)};
  sql_insert_row(rows->output, table, row, G_N_ELEMENTS(row));
}

static void add_to_loop(struct cost_rows *rows, const struct cost *cost) {
  struct cost sum = cost_by_loop(cost, rows->set_of_loop);
  costs_add(rows->by_loop, &sum);
}

void cost_rows_add(struct cost_rows *rows, int64_t thread, struct cost cost) {
  rows->thread = thread;
  add_cost(rows, "cost", &cost);
  cost.peer = 0;
  if (++rows->count > FEW_COSTS)
    costs_add(rows->pooled, &cost);
  else
    add_to_loop(rows, &cost);
}

/* Totals read SUMS, and the first KEPT rows, in place of all of `cost` and `metrics`, and so have
 * far fewer rows to sort. */
static void stand_in_for_costs(struct cost_rows *rows, int kept, const struct costs *sums) {
  g_autofree char *script = g_strdup_printf(
      "DROP VIEW IF EXISTS temp.metrics; DROP TABLE IF EXISTS temp.cost; "
      "CREATE TEMP TABLE cost AS SELECT * FROM main.cost WHERE rowid <= %d; CREATE TEMP %s",
      kept, strstr(metrics_sql, "VIEW metrics"));
  sql_execute(rows->output, script);
  for (unsigned i = 0; i < sums->rows->len; i++) add_cost(rows, "temp.cost", sums->rows->pdata[i]);
}

void cost_rows_add_totals(struct cost_rows *rows) {
  const GPtrArray *pooled = rows->pooled->rows;
  for (unsigned i = 0; i < pooled->len; i++) add_to_loop(rows, pooled->pdata[i]);
  stand_in_for_costs(rows, 0, rows->by_loop);
  sql_execute(rows->output, totals_sql);
  if (pooled->len) stand_in_for_costs(rows, FEW_COSTS, rows->pooled);
  schema_add_detail_totals(rows->output, !pooled->len);
}
