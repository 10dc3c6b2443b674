/* Carries each measured component of a part on to other thread counts. */
#include "nvmodel/scaling/laws.h"

#include <math.h>

/* A part at two neighbouring thread counts. */
struct stretch {
  const struct figures *low, *high;
  double low_threads, high_threads;
  double noise; /* of its busy time, as a share */
};

double components_total(struct components components) {
  double total = 0;
  for (int i = 0; i < COMPONENTS; i++) total += components.seconds[i];
  return total;
}

/* Samples move between stalls and arithmetic, so only the growth of their sum is real. */
struct components components_measured(const struct figures *base, const struct figures *figures,
                                      double threads) {
  double growth = fmax(figures->busy - base->busy, 0);
  double memory = fmin(growth, fmax(figures->memory - base->memory, 0));
  return (struct components){{
      [COMPONENT_WORK] = (figures->busy - growth) / threads,
      [COMPONENT_SERIAL] = figures->serial * (1 - 1 / threads),
      [COMPONENT_IMBALANCE] = figures->imbalance,
      [COMPONENT_SYNCHRONISATION] = figures->synchronisation,
      [COMPONENT_BANDWIDTH] = memory / threads,
      [COMPONENT_EXTRA_WORK] = (growth - memory) / threads,
  }};
}

static double between(double low, double high, double share) { return low + (high - low) * share; }

static struct figures interpolate(const struct stretch *stretch, double threads) {
  const struct figures *low = stretch->low, *high = stretch->high;
  double share = (threads - stretch->low_threads) / (stretch->high_threads - stretch->low_threads);
  share = fmax(share, 0);
  double waiting = threads > 1 ? 1 : 0;
  return (struct figures){
      .busy = between(low->busy, high->busy, share),
      .memory = between(low->memory, high->memory, share),
      .serial = stretch->low_threads > 1 ? between(low->serial, high->serial, share) : high->serial,
      .imbalance = waiting * between(low->imbalance, high->imbalance, share),
      .synchronisation = between(low->synchronisation, high->synchronisation, share)};
}

/* Once memory delivers no faster, or each thread repeats some work, every thread adds the same
 * busy time. A rise within the noise counts only if the exact counts rose too. */
static double busy_slope(const struct stretch *stretch, enum outlook outlook) {
  const struct figures *low = stretch->low, *high = stretch->high;
  double rise = high->busy - low->busy, doubt = stretch->noise * low->busy;
  double counted = low->iterations ? low->busy * (high->iterations / low->iterations - 1) : 0;
  if (outlook == OUTLOOK_BEST) rise -= doubt;
  if (outlook == OUTLOOK_LIKELY && rise < doubt) rise = fmin(rise, counted);
  if (outlook == OUTLOOK_WORST) rise += doubt;
  double slope = fmax(rise, 0) / (stretch->high_threads - stretch->low_threads);
  return outlook == OUTLOOK_WORST ? slope : fmin(slope, high->busy / stretch->high_threads);
}

static double lateness(const struct figures *part, double threads) {
  return part->busy > 0 ? part->imbalance * threads / part->busy : 0;
}

/* The slowest thread's excess over the mean is a (1 - 1/p) where the cost of iterations slopes, and
 * b (p - 1) where one piece cannot be split. This is the second's share at the widest run. */
static double unsplittable_share(const struct stretch *stretch, enum outlook outlook) {
  double p = stretch->low_threads, q = stretch->high_threads, late = lateness(stretch->high, q);
  if (p == 1 || late <= 0) return outlook == OUTLOOK_WORST;
  double sloped = (1 - 1 / p) / (1 - 1 / q), whole = (p - 1) / (q - 1);
  double share = (sloped - lateness(stretch->low, p) / late) / (sloped - whole);
  return CLAMP(share + 0.25 * ((int)outlook - OUTLOOK_LIKELY), 0, 1);
}

static double imbalance_at(const struct stretch *stretch, double threads, enum outlook outlook) {
  double q = stretch->high_threads;
  double growth = between((1 - 1 / threads) / (1 - 1 / q), (threads - 1) / (q - 1),
                          unsplittable_share(stretch, outlook));
  return stretch->high->imbalance * growth * q / threads;
}

/* A tree of threads meets in logarithmic time, and a queue in linear time. */
static double synchronisation_at(const struct stretch *stretch, double threads,
                                 enum outlook outlook) {
  double p = stretch->low_threads, q = stretch->high_threads;
  double rise = fmax(stretch->high->synchronisation - stretch->low->synchronisation, 0);
  double steps[OUTLOOKS] = {0, log(threads / q) / log(q / p), (threads - q) / (q - p)};
  return stretch->high->synchronisation + rise * steps[outlook];
}

static struct figures extrapolate(const struct stretch *stretch, double threads,
                                  enum outlook outlook) {
  const struct figures *low = stretch->low, *high = stretch->high;
  double added = busy_slope(stretch, outlook) * (threads - stretch->high_threads);
  double rise = high->busy - low->busy;
  double memory_share = rise > 0 ? CLAMP((high->memory - low->memory) / rise, 0, 1) : 1;
  struct figures part = {.busy = high->busy + added,
                         .memory = high->memory + added * memory_share,
                         .serial = high->serial,
                         .imbalance = imbalance_at(stretch, threads, outlook),
                         .synchronisation = synchronisation_at(stretch, threads, outlook)};
  /* Critical sections run one after the other, however many threads there are. */
  part.synchronisation += fmax(high->locked - figures_seconds(&part, (int)threads), 0);
  return part;
}

static struct stretch stretch_around(const struct study *study, const char *part, double threads) {
  const GPtrArray *series = study->by_threads;
  unsigned index = 1;
  while (index + 1 < series->len && series_at(series, index)->threads < threads) index++;
  const struct observation *low = series_at(series, index - 1), *high = series_at(series, index);
  const struct figures *figures = figures_of(high->parts, part);
  double samples = high->samples * figures->busy / (high->seconds * high->threads);
  double noise = hypot(study->noise, 1 / sqrt(samples + 1));
  return (struct stretch){figures_of(low->parts, part), figures, low->threads, high->threads,
                          noise};
}

struct components law_of_threads(const struct study *study, const char *part, double threads,
                                 enum outlook outlook) {
  const struct observation *first = series_at(study->by_threads, 0);
  const struct figures *base = figures_of(first->parts, part);
  if (study->by_threads->len == 1) return components_measured(base, base, first->threads);
  struct stretch stretch = stretch_around(study, part, threads);
  /* Work that only one thread does gains nothing from others, and loses nothing to them. */
  bool is_serial = stretch.high->serial >= 0.98 * stretch.high->busy;
  struct figures figures = threads <= stretch.high_threads
                               ? interpolate(&stretch, threads)
                               : extrapolate(&stretch, threads, outlook);
  if (is_serial) figures.busy = figures.serial = fmin(figures.busy, stretch.high->busy);
  return components_measured(is_serial ? &figures : base, &figures, threads);
}
