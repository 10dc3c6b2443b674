/* Splits a comparison's rows by kind, and words their changes. */
#include "viewer/reports/diff/diff_tables.h"

#include <string.h>

static const struct {
  const char *kind, *title;
} kinds[DIFF_SECTIONS] = {
    {"run", "Whole run"},      {"array", "Arrays"},
    {"loop", "Loops"},         {"construct", "Constructs"},
    {"function", "Functions"}, {"finding", "Findings, by what a fix could save"}};

static const char section_sql[] =
    "SELECT *, CASE kind WHEN 'loop' THEN coalesce(function, name)"
    "    WHEN 'finding' THEN name || coalesce(' of ' || array, '')"
    "    WHEN 'run' THEN iif(name = 'total', 'all threads', name) ELSE name END AS title,"
    "  CASE WHEN growth >= 9 THEN printf('x %.0f', growth + 1)"
    "    WHEN abs(growth) >= 0.1 THEN printf('%+.0f %%', 100 * growth)"
    "    WHEN growth THEN printf('%+.2g %%', 100 * growth) END AS percent,"
    "  CASE WHEN significant OR change = 'same' THEN change"
    "    WHEN change IN ('came', 'went') THEN change || ', within noise'"
    "    ELSE 'within noise' END AS verdict "
    "FROM changes WHERE kind = ? AND (change <> 'same' OR kind = 'run')";

static void set_columns(struct diff_section *section, const char *kind, enum unit_kind unit) {
  enum basis basis = unit == UNIT_SECONDS ? BASIS_KNOWN : BASIS_COUNTED;
  const struct column columns[DIFF_COLUMNS] = {
      {g_str_equal(kind, "loop") ? "loop in" : kind, "title", COLUMN_TEXT, 0, BASIS_KNOWN, NULL},
      {"at", "file", COLUMN_LOCATION, 2, BASIS_KNOWN, "line"},
      {"old", "old", column_kind_of(unit), 0, basis, NULL},
      {"new", "new", column_kind_of(unit), 0, basis, NULL},
      {"old share", "old_share", COLUMN_FRACTION, 4, BASIS_KNOWN, NULL},
      {"new share", "new_share", COLUMN_FRACTION, 3, BASIS_KNOWN, NULL},
      {"by", "percent", COLUMN_TEXT, 1, BASIS_KNOWN, NULL},
      {"change", "verdict", COLUMN_TEXT, 0, BASIS_KNOWN, NULL}};
  memcpy(section->columns, columns, sizeof columns);
}

static char *word_verdict(const struct diff_tables *tables) {
  double count = 0;
  for (int i = 0; i < DIFF_SECTIONS; i++)
    count += rows_total(tables->sections[i].rows, "significant");
  const char *name = tables->metric->name;
  if (!tables->sections[0].rows->count) return g_strdup("There is nothing to compare.");
  if (!count) return g_strdup_printf("No significant change in %s.", name);
  return g_strdup_printf("%.0f significant change%s in %s.", count, count == 1 ? "" : "s", name);
}

bool diff_tables_load(struct diff_tables *tables, sqlite3 *comparison, const struct metric *metric,
                      char **error) {
  *tables = (struct diff_tables){.metric = metric};
  if (!(tables->sides = rows_query(comparison, "SELECT * FROM side", error)) ||
      !(tables->warnings = rows_query(comparison, "SELECT * FROM warnings", error)) ||
      !(tables->all_facts = rows_query(comparison, "SELECT * FROM facts", error)) ||
      !(tables->changes = rows_query(comparison, "SELECT * FROM changes", error)) ||
      !(tables->facts =
            rows_query(comparison,
                       "SELECT name, coalesce(old, '-') AS old, coalesce(new, '-') AS new "
                       "FROM facts WHERE old IS NOT new",
                       error)))
    return false;
  for (int i = 0; i < DIFF_SECTIONS; i++) {
    struct diff_section *section = &tables->sections[i];
    section->title = kinds[i].title;
    set_columns(section, kinds[i].kind, metric->unit);
    section->rows = rows_query_about(comparison, section_sql, kinds[i].kind, error);
    if (!section->rows) return false;
  }
  tables->verdict = word_verdict(tables);
  return true;
}

void diff_tables_clear(struct diff_tables *tables) {
  rows_free(tables->sides);
  rows_free(tables->warnings);
  rows_free(tables->all_facts);
  rows_free(tables->changes);
  rows_free(tables->facts);
  for (int i = 0; i < DIFF_SECTIONS; i++) rows_free(tables->sections[i].rows);
  g_free(tables->verdict);
}
