/* Reads the sums of observation.sql, and tells the kinds of lost time apart. */
#include "nvmodel/scaling/observation.h"

#include <math.h>
#include <string.h>

extern const char observation_sql[];

/* A longer wait is for a late thread, even if each thread is late in its turn. */
#define LONGEST_BARRIER_SECONDS 20e-6

struct reading {
  struct observation *run;
  sqlite3_stmt *row;
  double dilation; /* spreads the profiler's own time over the work */
};

static int column(const struct reading *reading, const char *name) {
  int index = sqlite3_column_count(reading->row) - 1;
  while (index && strcmp(sqlite3_column_name(reading->row, index), name) != 0) index--;
  return index;
}

static double number(const struct reading *reading, const char *name) {
  return sqlite3_column_double(reading->row, column(reading, name));
}

static const char *text(const struct reading *reading, const char *name) {
  return g_intern_string(sql_text_at(reading->row, column(reading, name)));
}

static double work(const struct reading *reading, const char *name) {
  return number(reading, name) * reading->dilation;
}

static void free_figures(void *figures) {
  g_hash_table_unref(((struct figures *)figures)->loops);
  g_free(figures);
}

static struct figures *add_figures(GHashTable *table, const char *key) {
  struct figures *figures = g_new0(struct figures, 1);
  figures->loops = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  g_hash_table_insert(table, (char *)key, figures);
  return figures;
}

static struct figures *read_noun(const struct reading *reading, GHashTable *table) {
  struct figures *figures = add_figures(table, text(reading, "key"));
  figures->name = text(reading, "name");
  figures->file = text(reading, "file");
  figures->line = (int)number(reading, "line");
  figures->busy = work(reading, "busy");
  figures->memory = work(reading, "memory");
  return figures;
}

static void read_run(struct reading *reading) {
  struct observation *run = reading->run;
  run->command = text(reading, "command");
  run->program = text(reading, "program");
  run->host = text(reading, "host");
  run->failure = number(reading, "succeeded") ? NULL : text(reading, "ending");
  run->threads = MAX((int)number(reading, "threads"), 1);
  run->processors = (int)number(reading, "processors");
  /* Where the profile does not say, its host may be this one. */
  if (!run->processors && g_strcmp0(run->host, g_get_host_name()) == 0)
    run->processors = (int)g_get_num_processors();
  run->seconds = number(reading, "seconds");
  run->samples = number(reading, "samples");
  run->iterations = number(reading, "iterations");
  run->cache_bytes = number(reading, "cache_bytes");
  run->shared_cache_bytes = number(reading, "shared_cache_bytes");
  run->preempted_share = number(reading, "preempted_share");
  reading->dilation = fmax(number(reading, "dilation"), 1);
}

/* A construct's waits are timed, so they say more than its samples do. */
static void split_construct(const struct reading *reading, struct figures *part) {
  double threads = reading->run->threads, team = fmin(number(reading, "team"), threads);
  double waiting = number(reading, "meeting") / team;
  double barriers =
      fmin(number(reading, "least_meeting"), part->meetings * LONGEST_BARRIER_SECONDS);
  double single = fmin(work(reading, "single") * (1 - 1 / team), waiting - barriers);
  part->synchronisation = barriers + number(reading, "exchanging") / team;
  part->imbalance = waiting - barriers - single;
  if (threads > 1)
    part->serial = (single + part->busy / team - part->busy / threads) / (1 - 1 / threads);
}

/* Outside constructs threads need not meet, so the busiest sets the time. */
static void split_rest(const struct reading *reading, struct figures *part) {
  double threads = reading->run->threads, busiest = work(reading, "busiest");
  part->synchronisation = number(reading, "busiest_waiting");
  if (threads == 1) return;
  double lost = fmax(busiest - part->busy / threads, 0);
  part->serial = fmin(busiest - work(reading, "second_busiest"), lost / (1 - 1 / threads));
  part->imbalance = lost - part->serial * (1 - 1 / threads);
}

static void read_part(struct reading *reading) {
  struct figures *part = read_noun(reading, reading->run->parts);
  part->locked = work(reading, "locked");
  part->iterations = number(reading, "iterations");
  part->meetings = number(reading, "meetings") + number(reading, "exchanges");
  part->working_set = number(reading, "working_set");
  if (part->name) {
    split_construct(reading, part);
  } else {
    part->name = "(outside constructs)";
    split_rest(reading, part);
  }
}

static void read_loop(struct reading *reading) {
  struct figures *part = g_hash_table_lookup(reading->run->parts, text(reading, "part"));
  struct loop_figures loop = {work(reading, "busy"), work(reading, "stalled"),
                              work(reading, "scattered"), number(reading, "iterations"),
                              number(reading, "samples")};
  if (part)
    g_hash_table_insert(part->loops, (char *)text(reading, "key"), g_memdup2(&loop, sizeof loop));
}

static void read_array(struct reading *reading) {
  struct figures *array = read_noun(reading, reading->run->arrays);
  double threads = reading->run->threads;
  if (threads > 1) array->serial = number(reading, "idle") / (threads - 1);
  array->imbalance = number(reading, "meeting") / threads;
  array->synchronisation = number(reading, "exchanging") / threads;
}

static bool read_rows(struct reading *reading, sqlite3 *profile, const char *sql,
                      void (*read)(struct reading *)) {
  reading->row = sql_prepare(profile, sql);
  while (sqlite3_step(reading->row) == SQLITE_ROW) read(reading);
  return reading->row && sqlite3_finalize(reading->row) == SQLITE_OK;
}

/* What no part explains is taken to be serial, so that the parts add up to the run. */
static void add_remainder(struct observation *run) {
  double left = run->seconds;
  FOR_EACH_ENTRY(part, run->parts) left -= figures_seconds(part.value, run->threads);
  struct figures *remainder = add_figures(run->parts, PART_OFF_PROCESSOR);
  remainder->name = "(start-up, off the processor)";
  remainder->busy = remainder->serial = fmax(left, 0);
}

struct observation *observation_read(sqlite3 *profile, const char *path, char **error) {
  struct observation *run = g_new0(struct observation, 1);
  run->path = g_intern_string(path);
  run->threads = 1;
  run->parts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_figures);
  run->arrays = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_figures);
  struct reading reading = {.run = run};
  if (sql_run(profile, "%s", observation_sql) &&
      read_rows(&reading, profile, "SELECT * FROM scale_run", read_run) &&
      read_rows(&reading, profile, "SELECT * FROM scale_parts", read_part) &&
      read_rows(&reading, profile, "SELECT * FROM scale_loops", read_loop) &&
      read_rows(&reading, profile, "SELECT * FROM scale_arrays", read_array)) {
    add_remainder(run);
    return run;
  }
  *error = g_strdup_printf("%s is damaged (%s); repeat the run", path, sqlite3_errmsg(profile));
  observation_free(run);
  return NULL;
}

void observation_free(void *observation) {
  struct observation *run = observation;
  g_hash_table_unref(run->parts);
  g_hash_table_unref(run->arrays);
  g_free(run);
}

bool observation_is_oversubscribed(const struct observation *run) {
  return run->processors && run->threads > run->processors;
}

const struct figures *figures_of(GHashTable *table, const char *key) {
  static const struct figures none;
  const struct figures *figures = g_hash_table_lookup(table, key);
  return figures ? figures : &none;
}

double figures_seconds(const struct figures *figures, int threads) {
  return figures->busy / threads + figures->serial * (1 - 1.0 / threads) + figures->imbalance +
         figures->synchronisation;
}
