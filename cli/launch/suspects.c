/* The broad hypotheses need only samples and waits. Where one holds, the finer ones need counts,
 * and enough of them to scale up from. */
#include "cli/launch/suspects.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/definitions/expansion.h"
#include "nvmodel/diagnosis/search.h"
#include "nvmodel/model/count_scales.h"
#include "viewer/data/rows.h"

/* Of thread time. A scope stays in focus down to a smaller share than brings it there. */
static const double share_to_enter = 0.02, share_to_stay = 0.01;
static const double enough_seconds = 0.25, seconds_to_scale_by = 0.02;
/* Two looks in a row must find counts arriving at rates this close. A loop that reports seldom
 * fails that, and stays in focus, since its counts would otherwise be lost. */
static const double steady_ratio = 1.5;
/* A period holds one pass more or less by chance, which must matter little. */
static const double enough_passes = 16;

/* A function's own statements, or one of its loops or constructs. */
struct scope {
  const char *function;
  unsigned line;
  double seconds, counted_seconds, counts;
  double rate; /* of counts to seconds, up to the latest look */
  bool is_steady, has_few_passes;
};

#define SCOPE_OF_COST                                                                              \
  " JOIN noun n ON n.id = s.scope JOIN noun f ON f.id = s.function AND f.library IS NULL "

/* `passes` are the entries of the outermost loop or construct around it that has reported. */
static const char totals_query[] =
    "WITH scoped AS MATERIALIZED (SELECT f.name AS function, n.line, n.last_line, n.kind, "
    "total(c.seconds) AS seconds, total(c.count * (v.name = 'enters')) AS entries, "
    "total(c.bytes * (v.name IN ($ACCESS_VERBS)) + c.count * (v.name IN ($CONTROL_VERBS))) "
    "AS counts "
    "FROM cost c JOIN verb v ON v.id = c.verb JOIN sas s ON s.id = c.sas" SCOPE_OF_COST
    "GROUP BY 1, 2) "
    "SELECT i.*, min(o.entries) AS passes FROM scoped i LEFT JOIN scoped o "
    "ON o.function = i.function AND o.kind <> 'function' AND o.entries > 0 "
    "AND i.line BETWEEN o.line AND o.last_line GROUP BY i.function, i.line";

/* A wait is charged both to where it was and to where its cause was. */
static const char shares_query[] =
    "SELECT f.name AS function, n.line, CASE WHEN v.name = 'stalls' THEN 'memory-stalls' "
    "WHEN v.name IN ($PAGING_VERBS) THEN 'paging' "
    "WHEN v.name IN ($THREAD_WAIT_VERBS) THEN 'thread-waits' END AS property, "
    "total(c.seconds) / (SELECT thread_seconds FROM run_total) AS share "
    "FROM cost c JOIN verb v ON v.id = c.verb "
    "JOIN sas s ON s.id IN (c.sas, c.cause_sas)" SCOPE_OF_COST
    "WHERE (SELECT counted FROM launch) AND property NOT NULL GROUP BY 1, 2, 3";

static const char holds_query[] =
    "SELECT 1 FROM search WHERE kind = 'hypothesis' AND state = 'true' AND property = ?1";

struct suspects suspects_new(void) {
  return (struct suspects){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                           g_hash_table_new(NULL, NULL)};
}

static struct scope *scope_at(GHashTable *scopes, const char *function, unsigned line) {
  g_autofree char *key = g_strdup_printf("%u %s", line, function);
  struct scope *scope = g_hash_table_lookup(scopes, key);
  if (scope) return scope;
  scope = g_memdup2(&(struct scope){.function = g_intern_string(function), .line = line},
                    sizeof *scope);
  g_hash_table_insert(scopes, g_steal_pointer(&key), scope);
  return scope;
}

static struct scope *scope_of(const struct suspects *suspects, const struct rows *rows, int row) {
  double line = rows_number(rows, row, "line");
  return scope_at(suspects->scopes, rows_text(rows, row, "function"),
                  line > 0 ? (unsigned)line : 0);
}

static void note_counting(struct scope *scope, double seconds, double counts) {
  scope->counted_seconds += seconds;
  if (seconds < seconds_to_scale_by) return;
  double rate = counts / seconds;
  scope->is_steady |= rate < steady_ratio * scope->rate && scope->rate < steady_ratio * rate;
  scope->rate = rate;
}

bool suspects_observe(struct suspects *suspects, sqlite3 *snapshot, bool was_refocused) {
  g_autofree char *error = NULL, *sql = definitions_expand(totals_query);
  g_autoptr(Rows) totals = rows_query(snapshot, sql, &error);
  for (int row = 0; totals && row < totals->count; row++) {
    struct scope *scope = scope_of(suspects, totals, row);
    double seconds = rows_number(totals, row, "seconds");
    double counts = rows_number(totals, row, "counts");
    if (g_hash_table_contains(suspects->in_focus, scope->function) ||
        (counts > scope->counts && !was_refocused))
      note_counting(scope, seconds - scope->seconds, counts - scope->counts);
    scope->seconds = seconds;
    scope->counts = counts;
    scope->has_few_passes = rows_number(totals, row, "passes") < enough_passes;
  }
  return totals != NULL;
}

static bool wants_counts(const struct suspects *suspects, const struct scope *scope, double share) {
  bool is_in_focus = g_hash_table_contains(suspects->in_focus, scope->function);
  return share >= (is_in_focus ? share_to_stay : share_to_enter) &&
         (!scope->is_steady || scope->has_few_passes || scope->counted_seconds < enough_seconds);
}

/* The diagnosis is most of the cost of a look, so it waits until there is something to ask. */
static bool holds(sqlite3 *snapshot, const char *property, bool *is_diagnosed) {
  g_autofree char *error = NULL;
  if (!*is_diagnosed) *is_diagnosed = diagnosis_skim(snapshot, &error);
  g_autoptr(Rows) found = error ? NULL : rows_query_about(snapshot, holds_query, property, &error);
  return found && found->count;
}

GHashTable *suspects_choose(struct suspects *suspects, sqlite3 *snapshot) {
  g_autofree char *error = NULL, *sql = definitions_expand(shares_query);
  g_autoptr(Rows) shares = rows_query(snapshot, sql, &error);
  GHashTable *chosen = shares ? g_hash_table_new(NULL, NULL) : NULL;
  bool is_diagnosed = false;
  for (int row = 0; shares && row < shares->count; row++) {
    const struct scope *scope = scope_of(suspects, shares, row);
    if (wants_counts(suspects, scope, rows_number(shares, row, "share")) &&
        (g_hash_table_contains(suspects->in_focus, scope->function) ||
         holds(snapshot, rows_text(shares, row, "property"), &is_diagnosed)))
      g_hash_table_add(chosen, (char *)scope->function);
  }
  return chosen;
}

static void add_to(struct scope *sum, const struct scope *scope) {
  sum->seconds += scope->seconds;
  sum->counted_seconds += scope->counted_seconds;
}

static void describe(GString *text, GHashTable *scopes) {
  FOR_EACH_ENTRY(entry, scopes) {
    const struct scope *scope = entry.value;
    if (scope->counted_seconds >= (scope->line ? seconds_to_scale_by : 0) && scope->seconds > 0)
      count_scales_describe(text, scope->function, scope->line,
                            MIN(1, scope->counted_seconds / scope->seconds));
  }
}

char *suspects_describe_shares(const struct suspects *suspects) {
  g_autoptr(GHashTable) sums = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  FOR_EACH_ENTRY(entry, suspects->scopes) {
    const struct scope *scope = entry.value;
    if (!(scope->counted_seconds > 0)) continue;
    add_to(scope_at(sums, scope->function, 0), scope);
    add_to(scope_at(sums, "", 0), scope);
  }
  GString *text = g_string_new(NULL);
  describe(text, suspects->scopes);
  describe(text, sums);
  return g_string_free(text, FALSE);
}
