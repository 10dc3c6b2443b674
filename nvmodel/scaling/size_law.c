/* Carries a part's work on to other problem sizes, loop by loop. */
#include "nvmodel/scaling/laws.h"

#include <math.h>
#include <string.h>

#define STEEPEST 4.0
#define ENOUGH_SAMPLES 8

/* What stalls are multiplied by once the data is larger than a cache that held it in every run.
 * The runs cannot show it. Prefetching hides most of it from a stream. */
struct slowing {
  double streaming, scattered;
};

static const struct slowing beyond_shared_cache[OUTLOOKS] = {{1, 1}, {1.2, 3}, {3, 6}};
static const struct slowing beyond_own_cache[OUTLOOKS] = {{1, 1}, {1, 1}, {1.5, 3}};

/* A part at three neighbouring sizes, of which the least may be missing. */
struct span {
  const struct figures *least, *low, *high;
  double least_size, low_size, high_size;
  double usual_power; /* of the whole program, for what has no figures of its own */
  double noise;
};

static double power_between(double low, double high, double ratio) {
  return log(high / low) / log(ratio);
}

static double power_or(const struct span *span, double low, double high, double otherwise) {
  if (low <= 0 || high <= 0) return otherwise;
  return power_between(low, high, span->high_size / span->low_size);
}

static struct loop_figures loop_in(const struct figures *part, const char *key) {
  const struct loop_figures *loop =
      part && part->loops ? g_hash_table_lookup(part->loops, key) : NULL;
  return loop ? *loop : (struct loop_figures){0};
}

/* How far the power of a loop's count moved from one pair of sizes to the next. */
static double drift_of(const struct span *span, const char *key, double power) {
  double least = loop_in(span->least, key).iterations, low = loop_in(span->low, key).iterations;
  if (!least || !low) return 0;
  return fabs(power - power_between(least, low, span->low_size / span->least_size));
}

/* Counts decide, unless the time clearly outgrows them and not by stalls: then the loop calls code
 * that is not counted. */
static double power_of_loop(const struct span *span, const char *key, enum outlook outlook) {
  struct loop_figures low = loop_in(span->low, key), high = loop_in(span->high, key);
  double side = (int)outlook - OUTLOOK_LIKELY;
  bool is_timed = fmin(low.samples, high.samples) >= ENOUGH_SAMPLES;
  double timed = is_timed ? power_or(span, low.busy, high.busy, 0) : span->usual_power;
  double doubt = hypot(span->noise, sqrt(1 / (low.samples + 1) + 1 / (high.samples + 1))) /
                 log(span->high_size / span->low_size);
  if (!low.iterations || !high.iterations) return fmax(timed + side * fmin(doubt, 0.5), 0);
  double counted = power_or(span, low.iterations, high.iterations, 0);
  double excess = is_timed ? timed - counted : 0;
  if (excess > fmax(3 * doubt, 0.4) && high.stalled < 0.5 * high.busy) return timed + side * doubt;
  double slowing = outlook == OUTLOOK_WORST ? fmax(excess - doubt, 0) : 0;
  return counted + side * drift_of(span, key, counted) + slowing;
}

static struct span span_around(const struct study *study, const char *part, double size) {
  const GPtrArray *series = study->by_size;
  unsigned index = 1;
  while (index + 1 < series->len && series_at(series, index)->size < size) index++;
  const struct observation *low = series_at(series, index - 1), *high = series_at(series, index);
  const struct observation *least = index > 1 ? series_at(series, index - 2) : NULL;
  struct span span = {least ? figures_of(least->parts, part) : NULL,
                      figures_of(low->parts, part),
                      figures_of(high->parts, part),
                      least ? least->size : 0,
                      low->size,
                      high->size,
                      .noise = study->noise};
  double timed = power_or(&span, low->seconds * low->threads, high->seconds * high->threads, 0);
  span.usual_power = power_or(&span, low->iterations, high->iterations, timed);
  return span;
}

/* Starting takes the same time at any size, but time off the processor may grow with the run. */
static double remainder_at(const struct study *study, const struct span *span, double size,
                           enum outlook outlook) {
  bool is_large = span->high->busy > 0.25 * series_last(study->by_size)->seconds;
  double power = is_large ? power_or(span, span->low->busy, span->high->busy, 0) : 0;
  if (outlook == OUTLOOK_WORST) power = span->usual_power;
  return span->high->busy * pow(size / span->high_size, CLAMP(power, 0, fabs(span->usual_power)));
}

static double working_set_at(const struct span *span, double size) {
  double power = power_or(span, span->low->working_set, span->high->working_set, 0);
  return span->high->working_set * pow(size / span->high_size, power);
}

static bool outgrows(const struct span *span, double size, double cache_bytes) {
  return span->high->working_set <= cache_bytes && working_set_at(span, size) > cache_bytes;
}

static double busy_at(const struct study *study, const char *part, double size,
                      enum outlook outlook) {
  struct span span = span_around(study, part, size);
  if (size == span.low_size) return span.low->busy;
  if (size > span.low_size && size < span.high_size)
    return span.high->busy *
           pow(size / span.high_size,
               power_or(&span, span.low->busy, span.high->busy, span.usual_power));
  if (strcmp(part, PART_OFF_PROCESSOR) == 0) return remainder_at(study, &span, size, outlook);
  double ratio = size / span.high_size, busy = 0;
  struct slowing slowing = {1, 1};
  if (outgrows(&span, size, study->shared_cache_bytes))
    slowing = beyond_shared_cache[outlook];
  else if (outgrows(&span, size, series_last(study->by_size)->cache_bytes))
    slowing = beyond_own_cache[outlook];
  FOR_EACH_ENTRY(each, span.high->loops) {
    const struct loop_figures *loop = each.value;
    double power = power_of_loop(&span, each.key, ratio < 1 ? OUTLOOK_WORST - outlook : outlook);
    double added = (loop->stalled - loop->scattered) * (slowing.streaming - 1) +
                   loop->scattered * (slowing.scattered - 1);
    busy += (loop->busy + added) * pow(ratio, fmin(power, STEEPEST));
  }
  return busy;
}

struct growth law_of_size(const struct study *study, const char *part, double size,
                          enum outlook outlook) {
  const struct observation *from = series_last(study->by_threads);
  if (size == from->size) return (struct growth){1, 1, .leaves_cache = false};
  struct span span = span_around(study, part, size);
  double busy = busy_at(study, part, from->size, OUTLOOK_LIKELY), ratio = size / from->size;
  bool is_remainder = strcmp(part, PART_OFF_PROCESSOR) == 0;
  double work = busy > 0 ? busy_at(study, part, size, outlook) / busy
                         : pow(ratio, is_remainder ? 0 : span.usual_power);
  double power = power_or(&span, span.low->meetings, span.high->meetings, 0);
  return (struct growth){work, pow(ratio, power), working_set_at(&span, size),
                         outgrows(&span, size, study->shared_cache_bytes)};
}

/* Synchronisation grows with the number of meetings, and at most with the work between them. */
struct components law_predict(const struct study *study, const char *part, double threads,
                              double size, enum outlook outlook) {
  struct components components = law_of_threads(study, part, threads, outlook);
  struct growth growth = law_of_size(study, part, size, outlook);
  double meetings = outlook == OUTLOOK_WORST ? fmax(growth.meetings, growth.work) : growth.meetings;
  for (int i = 0; i < COMPONENTS; i++)
    components.seconds[i] *= i == COMPONENT_SYNCHRONISATION ? meetings : growth.work;
  return components;
}
