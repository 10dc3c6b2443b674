/* Fills the tables of results.sql from a study and its laws. */
#include "nvmodel/scaling/results.h"

#include "nvmodel/model/nouns.h"
#include "nvmodel/scaling/laws.h"
#include "nvmodel/units/units.h"

#include <math.h>
#include <string.h>

extern const char results_sql[];

enum { CURVE_POINTS = 32 };

#define NOTABLE_LOSS 0.1  /* of a part's time */
#define NOTABLE_PART 0.01 /* of the run's */

struct results {
  struct study study;
  struct sql_output output;
  GList *parts; /* the keys, from the widest run */
};

G_GNUC_PRINTF(3, 4)
static void note(struct results *results, const char *kind, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  SQL_INSERT(&results->output, "notes", sql_text(kind), sql_text(text));
}

static const char *why_of(struct components components, double whole) {
  static const char *const names[COMPONENTS] = {
      NULL, "serial part", "imbalance", "synchronisation", "bandwidth", "extra work"};
  const double *seconds = components.seconds;
  double total = components_total(components), lost = total - seconds[COMPONENT_WORK];
  int worst = COMPONENT_SERIAL;
  for (int i = worst; i < COMPONENTS; i++)
    if (seconds[i] > seconds[worst]) worst = i;
  return lost > NOTABLE_LOSS * total && lost > NOTABLE_PART * whole ? names[worst] : NULL;
}

struct part_row {
  bool is_array;
  const char *kind;
  double size, threads;
  const struct figures *noun;
  struct components components;
  double base_seconds, whole_seconds, size_power;
};

static void add_part(struct results *results, const struct part_row *row) {
  const double *seconds = row->components.seconds;
  double total = components_total(row->components);
  if (total <= 0) return;
  bool is_compared = results->study.by_threads->len > 1 && row->base_seconds > 0;
  SQL_INSERT(&results->output, "part", sql_integer(row->is_array), sql_text(row->kind),
             sql_real(row->size), sql_integer((int)row->threads), sql_text(row->noun->name),
             sql_text(row->noun->file), sql_nonzero(row->noun->line), sql_real(total),
             sql_finite(is_compared ? row->base_seconds / total : NAN),
             sql_real(total - seconds[COMPONENT_WORK]),
             sql_text(why_of(row->components, row->whole_seconds)), sql_real(seconds[0]),
             sql_real(seconds[1]), sql_real(seconds[2]), sql_real(seconds[3]), sql_real(seconds[4]),
             sql_real(seconds[5]), sql_finite(row->size_power));
}

static double size_power_of(const struct study *study, const char *part) {
  if (study->by_size->len < 2) return NAN;
  double size = series_last(study->by_size)->size, step = 1.001;
  return log(law_of_size(study, part, size * step, OUTLOOK_LIKELY).work /
             law_of_size(study, part, size, OUTLOOK_LIKELY).work) /
         log(step);
}

static void add_measured_parts(struct results *results) {
  const struct study *study = &results->study;
  const struct observation *base = series_at(study->by_threads, 0);
  const struct observation *run = series_last(study->by_threads);
  for (GList *key = results->parts; key; key = key->next)
    add_part(results,
             &(struct part_row){false, "measured", run->size, run->threads,
                                figures_of(run->parts, key->data),
                                law_of_threads(study, key->data, run->threads, OUTLOOK_LIKELY),
                                figures_seconds(figures_of(base->parts, key->data), base->threads),
                                run->seconds, size_power_of(study, key->data)});
  FOR_EACH_ENTRY(array, run->arrays) {
    const struct figures *before = figures_of(base->arrays, array.key);
    add_part(results,
             &(struct part_row){true, "measured", run->size, run->threads, array.value,
                                components_measured(before, array.value, run->threads),
                                figures_seconds(before, base->threads), run->seconds, NAN});
  }
}

static double run_seconds(const struct results *results, double threads, double size,
                          enum outlook outlook) {
  double seconds = 0;
  for (GList *key = results->parts; key; key = key->next)
    seconds += components_total(law_predict(&results->study, key->data, threads, size, outlook));
  return seconds;
}

static double add_point(struct results *results, const char *kind, double threads, double size) {
  const struct study *study = &results->study;
  double fewest = series_at(study->by_threads, 0)->threads;
  double seconds = run_seconds(results, threads, size, OUTLOOK_LIKELY);
  double margin = 1 + hypot(study->noise, 1 / sqrt(series_last(study->by_threads)->samples));
  double speedup = study->by_threads->len > 1
                       ? run_seconds(results, fewest, size, OUTLOOK_LIKELY) / seconds
                       : NAN;
  SQL_INSERT(&results->output, "point", sql_text(kind), sql_real(size), sql_integer((int)threads),
             sql_finite(seconds),
             sql_finite(fmin(seconds, run_seconds(results, threads, size, OUTLOOK_BEST)) / margin),
             sql_finite(fmax(seconds, run_seconds(results, threads, size, OUTLOOK_WORST)) * margin),
             sql_finite(speedup), sql_finite(speedup * fewest / threads), sql_null(), sql_null());
  return seconds;
}

static void note_cache(struct results *results, const struct figures *part, struct growth growth) {
  g_autofree char *data = units_bytes(growth.working_set);
  g_autofree char *cache = units_bytes(results->study.shared_cache_bytes);
  g_autofree char *place =
      part->file ? g_strdup_printf("at %s:%d", file_name(part->file), part->line) : NULL;
  note(results, "leaves-cache",
       "The arrays used %s grow to %s, past the cache of %s that held them in every run; the "
       "slowdown is assumed, so add a run that is larger than the cache.",
       place ? place : "outside constructs", data, cache);
}

static void add_prediction(struct results *results, double threads, double size) {
  const struct study *study = &results->study;
  double whole = add_point(results, "predicted", threads, size);
  double fewest = series_at(study->by_threads, 0)->threads;
  for (GList *key = results->parts; key; key = key->next) {
    struct components base = law_predict(study, key->data, fewest, size, OUTLOOK_LIKELY);
    struct part_row row = {false,
                           "predicted",
                           size,
                           threads,
                           figures_of(series_last(study->by_threads)->parts, key->data),
                           law_predict(study, key->data, threads, size, OUTLOOK_LIKELY),
                           components_total(base),
                           whole,
                           NAN};
    add_part(results, &row);
    struct growth growth = law_of_size(study, key->data, size, OUTLOOK_LIKELY);
    if (growth.leaves_cache && components_total(row.components) > NOTABLE_LOSS * whole)
      note_cache(results, row.noun, growth);
  }
}

static double largest(const GArray *values, double most) {
  FOR_EACH(const double, value, values) most = fmax(most, *value);
  return most;
}

static void add_predictions_at(struct results *results, const GArray *threads, double size) {
  const GPtrArray *series = results->study.by_threads;
  FOR_EACH(const double, count, threads) add_prediction(results, *count, size);
  for (unsigned i = 0; !threads->len && i < series->len; i++)
    add_prediction(results, series_at(series, i)->threads, size);
}

/* Both curves pass through the widest run of the series by threads. */
static void add_curves(struct results *results, struct scaling_targets targets) {
  const struct study *study = &results->study;
  const struct observation *run = series_last(study->by_threads);
  double fewest = series_at(study->by_threads, 0)->threads,
         least = series_at(study->by_size, 0)->size;
  double threads = largest(targets.threads, run->threads) / fewest;
  double sizes = largest(targets.sizes, series_last(study->by_size)->size) / least;
  FOR_EACH(const double, count, targets.threads) add_point(results, "mark", *count, run->size);
  FOR_EACH(const double, size, targets.sizes) add_point(results, "mark", run->threads, *size);
  for (int i = 0; i <= CURVE_POINTS; i++) {
    double along = (double)i / CURVE_POINTS;
    if (study->by_threads->len > 1)
      add_point(results, "curve", round(fewest * pow(threads, along)), run->size);
    if (study->by_size->len > 1)
      add_point(results, "curve", run->threads, least * pow(sizes, along));
  }
}

static void note_run(struct results *results, const struct observation *run) {
  if (observation_is_oversubscribed(run))
    note(results, "oversubscribed",
         "Runs with %d threads had fewer processors than that, and are left out of the fit.",
         run->threads);
  else if (run->preempted_share > 0.15)
    note(results, "disturbed",
         "Other programs took %.0f %% of the time of %s; repeat it on an idle machine.",
         100 * run->preempted_share, run->path);
  if (run->failure) note(results, "failed", "The program of %s %s.", run->path, run->failure);
  if (!run->iterations)
    note(results, "uncounted",
         "No work was counted, so the fit rests on sampled time; build with CC=\"parlance gcc\".");
  if (run->host != series_last(results->study.by_threads)->host)
    note(results, "hosts", "The runs are from different hosts, which the fit takes to be alike.");
}

static void add_runs(struct results *results) {
  const GArray *settings = results->study.settings;
  const struct observation *base = NULL;
  for (unsigned i = 0; i < settings->len; i++) {
    const struct setting *setting = &g_array_index(settings, struct setting, i);
    const struct observation *run = setting->run;
    if (!base || base->size != run->size) base = run;
    bool is_alone = base == run && (i + 1 == settings->len || setting[1].run->size != run->size);
    double speedup = is_alone ? NAN : base->seconds / run->seconds;
    SQL_INSERT(&results->output, "point",
               sql_text(observation_is_oversubscribed(run) ? "oversubscribed" : "measured"),
               sql_real(run->size), sql_integer(run->threads), sql_real(run->seconds),
               sql_finite(setting->repeats > 1 ? setting->least_seconds : NAN),
               sql_finite(setting->repeats > 1 ? setting->most_seconds : NAN), sql_finite(speedup),
               sql_finite(speedup * base->threads / run->threads), sql_integer(setting->repeats),
               sql_text(run->path));
    note_run(results, run);
  }
}

static void add_study(struct results *results, struct scaling_targets targets) {
  const struct study *study = &results->study;
  const struct observation *run = series_last(study->by_threads);
  SQL_INSERT(&results->output, "study", sql_text(run->command), sql_real(run->size),
             sql_integer(run->threads), sql_integer(study->by_size->len > 1));
  if (study->sizes_are_work)
    note(results, "sizes",
         "Sizes are multiples of the least counted work; --sizes gives your own.");
  if (run->samples < 100)
    note(results, "few-samples", "%s has only %.0f samples; longer runs fit better.", run->path,
         run->samples);
  if (largest(targets.threads, 0) > run->threads)
    note(
        results, "assumed",
        "Predictions assume a core for each thread, and no limit that %d threads did not yet meet, "
        "such as the memory's bandwidth or a second socket.",
        run->threads);
}

static char *check_targets(const struct study *study, struct scaling_targets targets) {
  if (targets.threads->len && study->by_threads->len < 2)
    return g_strdup(
        "too few runs to predict other thread counts; run two or more at one size, none "
        "above the processors: parlance scale --threads 1,2,4 -- COMMAND");
  if (targets.sizes->len && study->by_size->len < 2)
    return g_strdup("too few runs to predict other sizes; run two or more: parlance scale --sizes "
                    "100,200,400 -- COMMAND {size}");
  return NULL;
}

static void fill(struct results *results, struct scaling_targets targets) {
  const struct observation *widest = series_last(results->study.by_threads);
  results->parts = g_list_sort(g_hash_table_get_keys(widest->parts), (GCompareFunc)strcmp);
  sql_open(&results->output, ":memory:");
  sql_execute(&results->output, results_sql);
  add_runs(results);
  add_study(results, targets);
  add_measured_parts(results);
  FOR_EACH(const double, size, targets.sizes) add_predictions_at(results, targets.threads, *size);
  if (targets.threads->len && !targets.sizes->len)
    add_predictions_at(results, targets.threads, widest->size);
  add_curves(results, targets);
  sql_finish(&results->output);
  g_list_free(results->parts);
}

sqlite3 *scaling_results(GPtrArray *runs, struct scaling_targets targets, char **error) {
  struct results results = {0};
  if (study_arrange(&results.study, runs, error) &&
      !(*error = check_targets(&results.study, targets))) {
    fill(&results, targets);
    *error = results.output.failure;
  }
  study_clear(&results.study);
  if (!*error) return results.output.db;
  sqlite3_close(results.output.db);
  return NULL;
}
