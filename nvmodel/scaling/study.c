/* Checks that runs belong together, and picks those that the model may rest on. */
#include "nvmodel/scaling/study.h"

#include "nvmodel/model/nouns.h"

#include <math.h>
#include <string.h>

#define LEAST_NOISE 0.08
#define SAME_WORK 1.1 /* counts within this ratio are of one problem */
#define USUAL_SHARED_CACHE (32 << 20)
#define RUN_MORE "run 'parlance scale --threads 1,2,4 -- COMMAND'"

static void count_shared(GHashTable *one, GHashTable *other, int *shared, int *all) {
  FOR_EACH_ENTRY(noun, one) {
    if (!((struct figures *)noun.value)->file) continue;
    *shared += g_hash_table_contains(other, noun.key);
    ++*all;
  }
}

static bool are_related(const struct observation *a, const struct observation *b) {
  int shared = 0, all = 0;
  count_shared(a->parts, b->parts, &shared, &all);
  count_shared(b->parts, a->parts, &shared, &all);
  count_shared(a->arrays, b->arrays, &shared, &all);
  count_shared(b->arrays, a->arrays, &shared, &all);
  if (a->iterations && b->iterations && all) return 2 * shared >= all;
  const char *one = file_name(a->program ? a->program : "");
  const char *other = file_name(b->program ? b->program : "");
  return !a->iterations == !b->iterations && strcmp(one, other) == 0;
}

static char *find_misfit(const GPtrArray *runs) {
  for (unsigned i = 0; i < runs->len; i++) {
    const struct observation *run = series_at(runs, i), *first = series_at(runs, 0);
    if (!run->samples || run->seconds <= 0)
      return g_strdup_printf("%s is too short to fit; run the program with more work", run->path);
    if (!are_related(first, run))
      return g_strdup_printf("%s and %s are of different programs or builds; for one, " RUN_MORE,
                             first->path, run->path);
  }
  return NULL;
}

static int compare(double a, double b) { return (a > b) - (a < b); }

static int compare_work(const void *left, const void *right) {
  const struct observation *const *a = left, *const *b = right;
  return compare((*a)->iterations, (*b)->iterations);
}

static int compare_runs(const void *left, const void *right) {
  const struct observation *const *a = left, *const *b = right;
  if ((*a)->size != (*b)->size) return compare((*a)->size, (*b)->size);
  if ((*a)->threads != (*b)->threads) return (*a)->threads - (*b)->threads;
  return compare((*a)->seconds, (*b)->seconds);
}

/* One command that does more work on more threads still solves the same problem. */
static bool size_by_work(GPtrArray *runs) {
  g_ptr_array_sort(runs, compare_work);
  const struct observation *least = series_at(runs, 0), *like = least;
  for (unsigned i = 0; i < runs->len; i++) {
    struct observation *run = runs->pdata[i];
    bool is_rerun = run->command == like->command && run->threads != like->threads;
    if (!is_rerun && run->iterations > SAME_WORK * like->iterations) like = run;
    run->size = least->iterations ? like->iterations / least->iterations : 1;
  }
  return like != least;
}

static void gather_settings(struct study *study, const GPtrArray *runs) {
  for (unsigned first = 0, end = 0; first < runs->len; first = end) {
    const struct observation *run = series_at(runs, first);
    while (end < runs->len && series_at(runs, end)->size == run->size &&
           series_at(runs, end)->threads == run->threads)
      end++;
    struct setting setting = {series_at(runs, (first + end - 1) / 2), (int)(end - first),
                              run->seconds, series_at(runs, end - 1)->seconds};
    g_array_append_val(study->settings, setting);
    if (!observation_is_oversubscribed(run))
      study->noise = fmax(study->noise, (1 - setting.least_seconds / setting.most_seconds) / 2);
  }
}

/* The longest series is at the largest size that has it. */
static void choose_series(struct study *study) {
  g_autoptr(GPtrArray) same_size = g_ptr_array_new();
  FOR_EACH(const struct setting, setting, study->settings) {
    const struct observation *run = setting->run;
    if (observation_is_oversubscribed(run)) continue;
    if (!same_size->len || series_last(same_size)->size != run->size) {
      g_ptr_array_set_size(same_size, 0);
      g_ptr_array_add(study->by_size, (void *)run);
    }
    g_ptr_array_add(same_size, (void *)run);
    if (same_size->len < study->by_threads->len) continue;
    g_ptr_array_set_size(study->by_threads, 0);
    g_ptr_array_extend(study->by_threads, same_size, NULL, NULL);
  }
}

static char *word_shortage(const struct study *study) {
  FOR_EACH(const struct setting, setting, study->settings) {
    if (observation_is_oversubscribed(setting->run))
      return g_strdup_printf("too few runs to fit, as %s has more threads than processors; run two "
                             "thread counts that the machine has room for, or two --sizes",
                             setting->run->path);
  }
  int threads = series_last(study->by_threads)->threads;
  return g_strdup_printf("too few runs to fit, as all have %d thread%s and one size; " RUN_MORE
                         ", with {threads} in it unless it heeds OMP_NUM_THREADS, or give --sizes",
                         threads, threads == 1 ? "" : "s");
}

bool study_arrange(struct study *study, GPtrArray *runs, char **error) {
  *study = (struct study){g_array_new(FALSE, FALSE, sizeof(struct setting)), g_ptr_array_new(),
                          g_ptr_array_new(), .noise = LEAST_NOISE};
  if ((*error = find_misfit(runs))) return false;
  if (!series_at(runs, 0)->size) study->sizes_are_work = size_by_work(runs);
  g_ptr_array_sort(runs, compare_runs);
  gather_settings(study, runs);
  choose_series(study);
  double cache_bytes = series_last(runs)->shared_cache_bytes;
  study->shared_cache_bytes = cache_bytes > 0 ? cache_bytes : USUAL_SHARED_CACHE;
  if (study->by_threads->len < 2 && study->by_size->len < 2) *error = word_shortage(study);
  return !*error;
}

void study_clear(struct study *study) {
  g_array_unref(study->settings);
  g_ptr_array_unref(study->by_threads);
  g_ptr_array_unref(study->by_size);
}
