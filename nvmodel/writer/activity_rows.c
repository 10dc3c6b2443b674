/* Lays out a thread's activity as sql/tables.sql has it. */
#include "nvmodel/writer/activity_rows.h"

#include "nvmodel/containers/for_each.h"

#include <math.h>

static struct sql_value nanoseconds(double seconds) { return sql_integer(llround(seconds * 1e9)); }

static void add_spans(struct sql_output *output, int64_t thread, const struct activity *activity) {
  FOR_EACH_ENTRY(entry, activity->spans) {
    const struct sas *sas = entry.key;
    const struct span *span = entry.value;
    SQL_INSERT(output, "span", sql_integer(thread), sql_integer(sas->id),
               sql_integer(span->first - 1), sql_integer(span->last));
  }
}

static void add_histories(struct sql_output *output, int64_t thread,
                          const struct activity *activity) {
  FOR_EACH_ENTRY(entry, activity->histories) {
    const struct noun *array = entry.key ? ((struct array *)entry.key)->noun : NULL;
    const struct history *history = entry.value;
    for (int bin = 0; bin < SEGMENT_TIME_BINS; bin++)
      if (history->seconds[bin] > 0)
        SQL_INSERT(output, "history", sql_integer(thread), SQL_ID(array), sql_integer(bin),
                   nanoseconds(history->seconds[bin]), nanoseconds(history->stall_seconds[bin]));
  }
}

static void add_stall_addresses(struct sql_output *output, int64_t thread,
                                const GArray *stall_addresses) {
  FOR_EACH(const struct stall_address, stall, stall_addresses) {
    const struct noun *array = stall->array && stall->array->is_shown ? stall->array->noun : NULL;
    const struct record_stall_address *seen = &stall->record->stall_address;
    SQL_INSERT(output, "spot", sql_integer(thread), SQL_ID(array), SQL_ID(stall->path.sas),
               SQL_ID(stall->path.at.file), sql_nonzero(stall->path.at.line),
               sql_integer(seen->address),
               seen->offset > INT64_MAX ? sql_null() : sql_integer(seen->offset),
               sql_integer(stall->record->stall_access), sql_integer(seen->samples),
               nanoseconds(stall->seconds));
  }
}

/* A profile would otherwise have a row for most calls of the program, in each thread. */
static void add_calls(struct sql_output *output, int64_t thread, const struct call_costs *calls) {
  static const double least_share = 0.005;
  FOR_EACH_ENTRY(entry, calls->all) {
    const struct call_cost *cost = entry.key;
    if (cost->seconds < least_share * calls->seconds) continue;
    SQL_INSERT(output, "call_cost", sql_integer(thread), sql_integer(cost->call.sas->id),
               SQL_ID(cost->call.at.file), sql_nonzero(cost->call.at.line),
               sql_integer(cost->call.callee->id), sql_real(cost->seconds),
               sql_integer((int64_t)cost->samples), sql_real(cost->lock_seconds));
  }
}

static void add_kernel_costs(struct sql_output *output, int64_t thread, const GArray *costs) {
  FOR_EACH(const struct kernel_cost, row, costs) {
    const struct cost *cost = &row->cost;
    const struct noun *array = cost->array && cost->array->is_shown ? cost->array->noun : NULL;
    SQL_INSERT(output, "kernel_cost", sql_integer(thread), SQL_ID(cost->sas), SQL_ID(array),
               SQL_ID(cost->object), sql_integer(cost->verb), sql_text(row->call),
               sql_text(row->stack), sql_text(row->function), sql_real(cost->seconds),
               sql_integer((int64_t)cost->count));
  }
}

void activity_rows_write(struct sql_output *output, int64_t thread,
                         const struct activity *activity) {
  add_histories(output, thread, activity);
  add_spans(output, thread, activity);
  add_stall_addresses(output, thread, activity->stall_addresses);
  add_calls(output, thread, activity->calls);
  add_kernel_costs(output, thread, activity->kernel_costs);
}
