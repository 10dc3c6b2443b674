/* Reads only each profile's facts and totals, so that a folder of many is quick to list. */
#include "viewer/reports/run_list.h"

#include "viewer/data/json.h"
#include "viewer/terminal/table.h"

#define FACT(name) "(SELECT value FROM fact WHERE name = '" name "')"

/* clang-format off */
static const char run_sql[] =
    "SELECT ? AS file, date, " FACT("label") " AS label, command,"
    "  (SELECT count(*) FROM thread) AS threads,"
    "  (SELECT CAST(value AS INTEGER) FROM facts WHERE name = 'ranks') AS ranks, seconds,"
    "  (SELECT name FROM array_total t JOIN noun n ON n.id = t.array WHERE t.seconds > 0"
    "   ORDER BY t.seconds DESC LIMIT 1) AS costliest_array,"
    "  substr(" FACT("commit") ", 1, 8) || ltrim(" FACT("commit") ", '0123456789abcdef')"
    "    AS short_commit,"
    "  " FACT("commit") " AS \"commit\", " FACT("compiler") " AS compiler,"
    "  " FACT("flags") " AS flags, host, exit_status, nullif(ending, 'exited with status 0') AS failure "
    "FROM launch LIMIT 1";
/* clang-format on */

static const struct column columns[] = {
    {"file", "file", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"date", "date", COLUMN_TEXT, 4, BASIS_KNOWN, NULL},
    {"label", "label", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
    {"command", "command", COLUMN_TEXT, 3, BASIS_KNOWN, NULL},
    {"ranks", "ranks", COLUMN_NUMBER, 1, BASIS_KNOWN, NULL},
    {"threads", "threads", COLUMN_NUMBER, 1, BASIS_KNOWN, NULL},
    {"time", "seconds", COLUMN_SECONDS, 0, BASIS_KNOWN, NULL},
    {"costliest array", "costliest_array", COLUMN_TEXT, 5, BASIS_KNOWN, NULL},
    {"commit", "short_commit", COLUMN_TEXT, 2, BASIS_KNOWN, NULL},
    {"flags", "flags", COLUMN_TEXT, 6, BASIS_KNOWN, NULL},
    {"failure", "failure", COLUMN_TEXT, 2, BASIS_KNOWN, NULL},
    {NULL},
};

bool run_list_add(struct rows **list, const char *file, sqlite3 *profile, char **error) {
  struct rows *run = rows_query_about(profile, run_sql, file, error);
  if (!run) return false;
  if (!*list) {
    *list = run;
    return true;
  }
  for (unsigned i = 0; i < run->values->len; i++)
    g_ptr_array_add((*list)->values, sqlite3_value_dup(run->values->pdata[i]));
  (*list)->count += run->count;
  rows_free(run);
  return true;
}

void run_list_write(FILE *out, const struct rows *list, const struct report_request *request) {
  static const struct rows none;
  if (!list) list = &none;
  if (request->format == FORMAT_JSON) {
    json_begin(out, "runs");
    json_add_rows(out, "rows", list, request->top);
    json_end(out);
  } else if (request->format == FORMAT_CSV) {
    rows_write_csv(out, list, request->top);
  } else if (list->count) {
    struct terminal terminal = terminal_for(out);
    struct view view = {.columns = columns};
    table_write(&terminal,
                &(struct table_request){.view = &view, .rows = list, .top = request->top},
                &(struct table_marks){0});
  }
}
