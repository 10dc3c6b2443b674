/* Judges each pair of items, and says what makes two runs hard to compare. */
#include "nvmodel/comparison/comparison.h"

#include "nvmodel/comparison/matching.h"
#include "nvmodel/comparison/noise.h"

#include <math.h>

#define BUSY_SHARE 0.2
#define BUSY_SECONDS 0.1

extern const char result_sql[];

struct comparison {
  struct side old, new;
  struct noise noise;
  struct sql_output output;
  bool has_moved; /* some cost has, significantly */
};

static const char *change_between(const struct item *old, const struct item *new) {
  if (!old) return "came";
  if (!new) return "went";
  if (new->value == old->value) return "same";
  return new->value > old->value ? "grew" : "shrank";
}

/* A rule near its threshold holds in one run and not in the next, so a finding's change counts only
 * beside that of a cost. */
static bool judge(struct comparison *comparison, const struct item *item, double excess) {
  if (item_is(item, "finding")) return excess > 0 && comparison->has_moved;
  comparison->has_moved |= excess > 0;
  return excess > 0;
}

static void add_pair(struct comparison *comparison, const struct item *old, const struct item *new,
                     double noise) {
  const struct item *item = new ? new : old;
  double before = old ? old->value : 0, after = new ? new->value : 0;
  if (isnan(before) || isnan(after) || (!before && !after && !item_is(item, "run"))) return;
  bool has_shares = !item_is(item, "run");
  SQL_INSERT(&comparison->output, "pair", sql_text(item->kind), sql_text(item->name),
             sql_nonempty(item->array), sql_nonempty(item->function), sql_nonempty(item->file),
             sql_nonzero(item->line), sql_text(old ? old->name : NULL),
             sql_nonempty(old ? old->file : NULL), sql_nonzero(old ? old->line : 0),
             sql_finite(old ? before : NAN), sql_finite(new ? after : NAN),
             sql_finite(old && has_shares ? before / comparison->old.total.value : NAN),
             sql_finite(new && has_shares ? after / comparison->new.total.value : NAN),
             sql_finite(noise), sql_text(change_between(old, new)),
             sql_integer(judge(comparison, item, fabs(after - before) - noise)),
             sql_integer(noise == 0));
}

static void add_items(struct comparison *comparison, bool findings) {
  FOR_EACH(const struct item, new, comparison->new.items) {
    if (item_is(new, "finding") == findings)
      add_pair(comparison, new->partner, new, noise_of_item(&comparison->noise, new->partner, new));
  }
  FOR_EACH(const struct item, old, comparison->old.items) {
    if (item_is(old, "finding") == findings && !old->partner)
      add_pair(comparison, old, NULL, noise_of_item(&comparison->noise, old, NULL));
  }
}

static void add_elapsed(struct comparison *comparison) {
  struct item old = {"run", "elapsed", .value = comparison->old.seconds};
  struct item new = {"run", "elapsed", .value = comparison->new.seconds};
  add_pair(comparison, &old, &new, noise_of_elapsed(&comparison->noise));
}

static void warn(struct comparison *comparison, const char *kind, char *text) {
  SQL_INSERT(&comparison->output, "warnings", sql_text(kind), sql_text(text));
  g_free(text);
}

/* FORMAT takes the old value and the new. */
#define WARN_IF_DIFFERENT(comparison, fact, format)                                                \
  do {                                                                                             \
    const char *before = side_fact(&(comparison)->old, fact);                                      \
    const char *after = side_fact(&(comparison)->new, fact);                                       \
    if (*before && *after && !g_str_equal(before, after))                                          \
      warn(comparison, fact, g_strdup_printf(format, before, after));                              \
  } while (0)

static void add_warnings(struct comparison *comparison) {
  if (matching_finds_unrelated(&comparison->old, &comparison->new))
    warn(comparison, "unrelated",
         g_strdup(
             "These look like unrelated programs, so rows of one name may be different things."));
  WARN_IF_DIFFERENT(comparison, "threads",
                    "The runs have different thread counts, %s and %s, and a row's time is summed "
                    "over threads; 'parlance scale' compares such runs.");
  WARN_IF_DIFFERENT(comparison, "ranks", "The runs have different numbers of ranks, %s and %s.");
  WARN_IF_DIFFERENT(
      comparison, "processor",
      "The runs had different processors, %s and %s; bytes compare better than times.");
  WARN_IF_DIFFERENT(comparison, "ending",
                    "The old run %s and the new one %s, so their work may differ.");
}

static void add_side(struct comparison *comparison, const struct side *side, const char *path) {
  const char *age = side == &comparison->old ? "old" : "new";
  const struct metric *metric = comparison->noise.metric;
  SQL_INSERT(&comparison->output, "side", sql_text(age), sql_text(path));
  for (unsigned i = 0; i < side->facts->len; i += 2)
    SQL_INSERT(&comparison->output, "side_fact", sql_text(age), sql_text(side->facts->pdata[i]),
               sql_text(side->facts->pdata[i + 1]));
  if (metric->unit == UNIT_SECONDS &&
      side->lost_seconds > fmax(BUSY_SHARE * side->thread_seconds, BUSY_SECONDS))
    warn(comparison, "busy",
         g_strdup_printf("The threads of '%s' lacked a processor for %.0f %% of their time, which "
                         "hides changes; repeat it on an idle machine.",
                         path, 100 * fmin(side->lost_seconds / side->thread_seconds, 1)));
  if (!isnan(side->total.value)) return;
  warn(comparison, "not-measured",
       g_strdup_printf(
           "'%s' has no %s; %s", path, metric->name,
           metric->unit == UNIT_SECONDS
               ? "repeat the run with an input that computes for a second or more"
               : "build the program with 'parlance' before the compiler, and run it again"));
}

static void fill(struct comparison *comparison) {
  const struct item *old = &comparison->old.total, *new = &comparison->new.total;
  add_warnings(comparison);
  if (comparison->noise.metric == &metrics[METRIC_seconds]) add_elapsed(comparison);
  if (isnan(old->value) || isnan(new->value)) return;
  add_pair(comparison, old, new, noise_of_total(&comparison->noise));
  add_items(comparison, false);
  add_items(comparison, true);
}

static sqlite3 *finish(struct sql_output *output, char **error) {
  sql_finish(output);
  if (!output->failure) return output->db;
  *error = g_strdup_printf("cannot compare the runs: %s; free some memory", output->failure);
  g_free(output->failure);
  sqlite3_close(output->db);
  return NULL;
}

sqlite3 *comparison_make(struct compared_run old, struct compared_run new,
                         const struct metric *metric, char **error) {
  struct comparison comparison = {0};
  sqlite3 *result = NULL;
  if (side_load(&comparison.old, old.path, old.profile, metric, error) &&
      side_load(&comparison.new, new.path, new.profile, metric, error)) {
    matching_pair(&comparison.old, &comparison.new);
    comparison.noise = noise_between(&comparison.old, &comparison.new, metric);
    sql_open(&comparison.output, ":memory:");
    sql_execute(&comparison.output, result_sql);
    add_side(&comparison, &comparison.old, old.path);
    add_side(&comparison, &comparison.new, new.path);
    fill(&comparison);
    result = finish(&comparison.output, error);
  }
  side_clear(&comparison.old);
  side_clear(&comparison.new);
  return result;
}
