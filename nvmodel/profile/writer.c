/* Fills the tables of sql/tables.sql. */
#include "nvmodel/profile/writer.h"

#include "nvmodel/binary/quarantine.h"
#include "nvmodel/binary/unit_table.h"
#include "nvmodel/changes.h"
#include "nvmodel/profile.h"
#include "nvmodel/profile/heat_maps.h"
#include "nvmodel/profile/quota.h"
#include "nvmodel/profile/schema.h"
#include "nvmodel/provenance/provenance.h"
#include "nvmodel/trace/critical_path.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define ID_OF(item) sql_nonzero((item) ? (item)->id : 0)

/* A total over so many rows takes a reader a few hundredths of a second. */
enum { FEW_COSTS = 20000 };

struct writer {
  char *path, *temporary_path;
  struct sql_output output;
  int64_t process_count, thread_count, cost_count;
  struct costs *pooled;  /* the rows after the first FEW_COSTS, summed over threads */
  struct costs *by_loop; /* the first FEW_COSTS, and in the end all */
  GHashTable *set_of_loop;
  struct heat_maps *heat_maps;
  struct provenance provenance;
};

static char *cannot_write(const char *why) {
  return g_strdup_printf("cannot write the profile: %s", why);
}

/* The final rename must not replace a folder or a device such as /dev/null. */
static char *create_temporary(const char *path, char **error) {
  struct stat status;
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
    *error = cannot_write("it is not a regular file");
    return NULL;
  }
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *temporary =
      g_strconcat(folder[0] == '/' ? "" : "./", folder, "/.parlance-XXXXXX", NULL);
  int fd = g_mkstemp_full(temporary, O_RDWR | O_CLOEXEC, 0666);
  if (fd < 0) {
    *error = cannot_write(g_strerror(errno));
    return NULL;
  }
  close(fd);
  return g_steal_pointer(&temporary);
}

struct writer *writer_open(const char *path, char **error) {
  char *temporary_path = create_temporary(path, error);
  if (!temporary_path) return NULL;
  quarantine_watch_file(temporary_path);
  struct writer *writer = g_new0(struct writer, 1);
  writer->path = g_strdup(path);
  writer->temporary_path = temporary_path;
  writer->pooled = costs_new();
  writer->by_loop = costs_new();
  writer->set_of_loop = g_hash_table_new(NULL, NULL);
  writer->heat_maps = heat_maps_new();
  g_autofree char *identity =
      g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                      PROFILE_APPLICATION_ID, PROFILE_VERSION);
  sql_open(&writer->output, temporary_path);
  sql_execute(&writer->output, identity);
  sql_execute(&writer->output, tables_sql);
  sql_execute(&writer->output, metrics_sql);
  for (int verb = 0; verb < COST_VERBS; verb++)
    SQL_INSERT(&writer->output, "verb", sql_integer(verb), sql_text(cost_verbs[verb].name),
               sql_text(cost_verbs[verb].level), sql_integer(cost_verbs[verb].is_wait),
               sql_integer(cost_verbs[verb].is_sampled));
  return writer;
}

struct sql_output *writer_output(struct writer *writer) { return &writer->output; }

void writer_add_process(struct writer *writer, const struct segment_file *segment) {
  const struct segment_header *header = &segment->header;
  heat_maps_write(writer->heat_maps, &writer->output);
  writer->process_count++;
  SQL_INSERT(&writer->output, "process", sql_integer(writer->process_count),
             sql_integer(header->pid), sql_integer(header->parent_pid), sql_integer(header->rank),
             sql_nonempty(segment_program(segment)), sql_integer(!segment_was_cut_short(segment)),
             sql_nonzero(header->processors), sql_nonzero(header->processor_set));
  provenance_add_process(&writer->provenance, segment);
  changes_write(segment, writer->process_count, &writer->output);
}

static void add_cost(struct writer *writer, const char *table, const struct cost *cost) {
  const struct noun *scope = cost->sas ? cost->sas->scope : NULL;
  const struct noun *array = cost->array ? cost->array->noun : NULL;
  struct sql_value row[] = {sql_integer(writer->thread_count),
                            ID_OF(cost->sas),
                            ID_OF(scope),
                            ID_OF(cost->file),
                            sql_nonzero(cost->line),
                            ID_OF(array),
                            sql_text(cost->field),
                            sql_integer(cost->verb),
                            sql_text(table_pattern_name(cost->pattern)),
                            ID_OF(cost->cause),
                            sql_real(cost->seconds),
                            sql_integer(cost->bytes),
                            sql_real(cost->count),
                            sql_integer(cost->is_estimated),
                            ID_OF(cost->alias),
                            ID_OF(cost->among),
                            sql_nonzero(cost->stride),
                            sql_real(cost->line_bytes),
                            ID_OF(cost->object),
                            cost->peer ? sql_integer(cost->peer - 1) : sql_null(),
                            sql_text(cost->buffering)};
  sql_insert_row(&writer->output, table, row, G_N_ELEMENTS(row));
}

static void add_to_loop(struct writer *writer, const struct cost *cost) {
  struct cost sum = cost_by_loop(cost, writer->set_of_loop);
  costs_add(writer->by_loop, &sum);
}

static void add_threads_cost(struct writer *writer, struct cost cost) {
  add_cost(writer, "cost", &cost);
  cost.peer = 0;
  if (++writer->cost_count > FEW_COSTS)
    costs_add(writer->pooled, &cost);
  else
    add_to_loop(writer, &cost);
}

static struct sql_value nanoseconds(double seconds) { return sql_integer(llround(seconds * 1e9)); }

static void add_spans(struct writer *writer, const struct activity *activity) {
  GHashTableIter each;
  g_hash_table_iter_init(&each, activity->spans);
  for (void *key, *value; g_hash_table_iter_next(&each, &key, &value);) {
    const struct sas *sas = key;
    const struct span *span = value;
    SQL_INSERT(&writer->output, "span", sql_integer(writer->thread_count), sql_integer(sas->id),
               sql_integer(span->first - 1), sql_integer(span->last));
  }
}

static void add_histories(struct writer *writer, const struct activity *activity) {
  GHashTableIter each;
  g_hash_table_iter_init(&each, activity->histories);
  for (void *key, *value; g_hash_table_iter_next(&each, &key, &value);) {
    const struct noun *array = key ? ((struct array *)key)->noun : NULL;
    const struct history *history = value;
    for (int bin = 0; bin < SEGMENT_BINS; bin++)
      if (history->seconds[bin] > 0)
        SQL_INSERT(&writer->output, "history", sql_integer(writer->thread_count), ID_OF(array),
                   sql_integer(bin), nanoseconds(history->seconds[bin]),
                   nanoseconds(history->stall_seconds[bin]));
  }
}

static void add_spots(struct writer *writer, const GArray *spots) {
  for (unsigned i = 0; i < spots->len; i++) {
    const struct spot *spot = &g_array_index(spots, struct spot, i);
    const struct noun *array = spot->array && spot->array->is_shown ? spot->array->noun : NULL;
    SQL_INSERT(&writer->output, "spot", sql_integer(writer->thread_count), ID_OF(array),
               ID_OF(spot->situation.sas), ID_OF(spot->situation.at.file),
               sql_nonzero(spot->situation.at.line), sql_integer(spot->address),
               spot->offset < 0 ? sql_null() : sql_integer(spot->offset), sql_integer(spot->access),
               sql_integer(spot->samples), nanoseconds(spot->seconds));
  }
}

void writer_add_thread(void *receiver, const struct thread_result *thread) {
  struct writer *writer = receiver;
  const GPtrArray *rows = thread->costs->rows;
  writer->thread_count++;
  SQL_INSERT(&writer->output, "thread", sql_integer(writer->thread_count),
             sql_integer(writer->process_count), sql_integer(thread->entry->id),
             sql_integer(thread->entry->tid), sql_real(thread->seconds),
             sql_real(thread->entry->preempted_time / 1e9), sql_real(thread->activity->start),
             sql_real(thread->activity->bin_seconds), sql_real(thread->entry->start_time / 1e9));
  for (unsigned i = 0; i < rows->len; i++) add_threads_cost(writer, *(struct cost *)rows->pdata[i]);
  heat_maps_add_thread(writer->heat_maps, writer->thread_count, thread);
  add_histories(writer, thread->activity);
  add_spans(writer, thread->activity);
  add_spots(writer, thread->activity->spots);
}

static void add_alias(void *key G_GNUC_UNUSED, void *value, void *output) {
  const struct alias *alias = value;
  SQL_INSERT(output, "alias", sql_integer(alias->id), sql_text(alias->name),
             ID_OF(alias->function));
}

static void add_array_set(void *key G_GNUC_UNUSED, void *value, void *output) {
  const struct array_set *set = value;
  g_autofree char *name = array_set_name(set);
  SQL_INSERT(output, "array_set", sql_integer(set->id), sql_text(name));
}

static void add_noun(struct sql_output *output, const struct noun *noun) {
  SQL_INSERT(output, "noun", sql_integer(noun->id), sql_text(noun_kind_name(noun->kind)),
             sql_text(noun->name), ID_OF(noun->file), sql_nonzero(noun->line),
             sql_nonzero(noun->last_line), ID_OF(noun->parent), ID_OF(noun->function),
             sql_text(noun->library), sql_integer(noun->counts_entries),
             sql_integer(noun->counts_iterations), sql_text(noun->level), sql_text(noun->verb));
}

static void add_files_and_scopes(struct sql_output *output, const struct nouns *nouns) {
  for (unsigned i = 0; i < nouns->files->len; i++) {
    const struct source_file *file = nouns->files->pdata[i];
    SQL_INSERT(output, "file", sql_integer(file->id), sql_text(file->shown_path),
               sql_text(file->text));
  }
  for (unsigned i = 0; i < nouns->all->len; i++) {
    const struct noun *noun = nouns->all->pdata[i];
    if (noun->kind != NOUN_ARRAY) add_noun(output, noun);
  }
}

static void add_arrays(struct sql_output *output, const struct arrays *arrays) {
  g_hash_table_foreach(arrays->aliases, add_alias, output);
  g_hash_table_foreach(arrays->sets, add_array_set, output);
  for (unsigned i = 0; i < arrays->all->len; i++) {
    const struct array *array = arrays->all->pdata[i];
    if (array->is_shown) add_noun(output, array->noun);
  }
  for (unsigned i = 0; i < arrays->all->len; i++) {
    const struct array *array = arrays->all->pdata[i];
    if (!array->is_shown) continue;
    SQL_INSERT(output, "array", sql_integer(array->noun->id), sql_text(array->storage),
               sql_text(array->element_type), sql_nonzero(array->element_size),
               sql_nonzero(array->size), sql_nonzero(array->allocations),
               sql_nonzero(array->allocated_bytes), sql_text(array->inexact_because),
               sql_nonzero(array->block_bytes), sql_nonzero(array->row_length),
               array->timed_lives ? sql_real(array->lifetime / 1e9 / array->timed_lives)
                                  : sql_null());
    layouts_write(arrays->layouts, array->element_type, array->element_size, output);
  }
}

static void add_sets(struct writer *writer, const GPtrArray *sets) {
  for (unsigned i = 0; i < sets->len; i++) {
    const struct sas *sas = sets->pdata[i];
    SQL_INSERT(&writer->output, "sas", sql_integer(sas->id), ID_OF(sas->parent),
               sql_integer(sas->scope->id), ID_OF(sas->function), ID_OF(sas->loop),
               ID_OF(sas->construct), ID_OF(sas->phase), ID_OF(sas->sentence));
  }
}

static void add_notes(struct sql_output *output, const struct notes *notes) {
  for (int kind = 0; kind < NOTE_KINDS; kind++)
    for (unsigned i = 0; i < notes->texts[kind]->len; i++)
      SQL_INSERT(output, "note", sql_null(), sql_text(note_kind_name(kind)),
                 sql_text(notes->texts[kind]->pdata[i]));
}

static long cache_bytes(void) {
  long bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
  return bytes > 0 ? bytes : 1L << 20;
}

static void add_launch(struct sql_output *output, const struct launch *launch) {
  const struct run_facts *facts = launch->facts;
  char date[32];
  struct tm now;
  double quota = launch->seconds ? quota_of_processors() : 0; /* a merge may be on another host */
  strftime(date, sizeof date, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &now));
  SQL_INSERT(output, "launch", sql_text(facts->command ? facts->command : ""),
             sql_text(launch->ending),
             facts->signal || facts->is_running ? sql_null() : sql_integer(facts->exit_status),
             sql_nonzero(facts->signal), launch->seconds ? sql_real(launch->seconds) : sql_null(),
             sql_text(date), sql_text(g_get_host_name()), sql_integer(launch->is_counted),
             sql_integer(launch->measures_stalls), sql_integer(cache_bytes()),
             facts->budget ? sql_real(facts->budget) : sql_null(),
             facts->budget ? sql_integer(facts->is_exact) : sql_null(),
             quota ? sql_real(quota) : sql_null());
}

/* Totals read SUMS, and the first KEPT rows, in place of all of `cost` and `metrics`, and so have
 * far fewer rows to sort. */
static void stand_in_for_costs(struct writer *writer, int kept, const struct costs *sums) {
  g_autofree char *script = g_strdup_printf(
      "DROP VIEW IF EXISTS temp.metrics; DROP TABLE IF EXISTS temp.cost; "
      "CREATE TEMP TABLE cost AS SELECT * FROM main.cost WHERE rowid <= %d; CREATE TEMP %s",
      kept, strstr(metrics_sql, "VIEW metrics"));
  sql_execute(&writer->output, script);
  for (unsigned i = 0; i < sums->rows->len; i++)
    add_cost(writer, "temp.cost", sums->rows->pdata[i]);
}

static void add_totals(struct writer *writer) {
  const GPtrArray *pooled = writer->pooled->rows;
  for (unsigned i = 0; i < pooled->len; i++) add_to_loop(writer, pooled->pdata[i]);
  stand_in_for_costs(writer, 0, writer->by_loop);
  sql_execute(&writer->output, totals_sql);
  if (pooled->len) stand_in_for_costs(writer, FEW_COSTS, writer->pooled);
  schema_add_detail_totals(&writer->output, !pooled->len);
}

static char *publish(struct writer *writer) {
  sql_finish(&writer->output);
  sqlite3_close(writer->output.db);
  const char *why = writer->output.failure;
  if (!why && rename(writer->temporary_path, writer->path) == 0) return NULL;
  char *error = cannot_write(why ? why : g_strerror(errno));
  unlink(writer->temporary_path);
  return error;
}

bool writer_finish(struct writer *writer, const struct model *model, const struct launch *launch,
                   char **error) {
  heat_maps_write(writer->heat_maps, &writer->output);
  add_launch(&writer->output, launch);
  provenance_finish(&writer->provenance, launch->facts, &writer->output);
  add_notes(&writer->output, model->notes);
  add_files_and_scopes(&writer->output, model->nouns);
  add_arrays(&writer->output, model->arrays);
  add_sets(writer, model->sets->all);
  critical_path_write(&writer->output);
  add_totals(writer);
  schema_add_views(&writer->output);
  *error = publish(writer);
  costs_free(writer->pooled);
  costs_free(writer->by_loop);
  g_hash_table_unref(writer->set_of_loop);
  heat_maps_free(writer->heat_maps);
  g_free(writer->output.failure);
  g_free(writer->temporary_path);
  g_free(writer->path);
  g_free(writer);
  return !*error;
}
