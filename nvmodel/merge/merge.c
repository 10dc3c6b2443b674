/* Takes the segments of a run through attribution to the writer, one at a time. */
#include "nvmodel/merge/merge.h"

#include "nvmodel/attribution/attribution.h"
#include "nvmodel/merge/fortran_text.h"
#include "nvmodel/merge/launchers.h"
#include "nvmodel/merge/library_threads.h"
#include "nvmodel/merge/run_notes.h"
#include "nvmodel/model/code_samples.h"
#include "nvmodel/model/count_scales.h"
#include "nvmodel/naming/uninstrumented/members.h"
#include "nvmodel/segments/reading.h"
#include "nvmodel/writer/writer.h"

#include <string.h>
#include <sys/stat.h>

enum { RANKS_WITH_HEAT_MAPS = 8 };

struct listed_segment {
  char *path;
  int32_t rank;
  uint64_t start_time;
  enum process_kind kind;
  uint32_t rank_count;
};

struct merge {
  const struct run_facts *facts;
  struct model model;
  GHashTable *modules;
  struct writer *writer;
  struct run_tally tally;
  bool is_counted, frees_nothing;
  enum process_kind highest_kind;
  uint64_t start_time,
      end_time; /* of the run: as its facts say, or else as its segments so far do */
};

static uint64_t end_of(const struct merge *merge, const struct segment_header *header) {
  if (header->flags & SEGMENT_ENDED) return header->last_time;
  return MAX(header->last_time, merge->facts->end_time);
}

static struct segment_file *read_noting_faults(struct merge *merge, const char *path,
                                               enum segment_depth depth) {
  const char *fault;
  struct segment_file *segment = segment_file_read(path, depth, &fault);
  struct stat status;
  if (!segment && merge->facts->is_running) return NULL; /* its process is just starting */
  merge->tally.lacks_processes |= !segment;
  if (fault && stat(path, &status) == 0 && !status.st_size)
    notes_add(merge->model.notes, NOTE_DAMAGED,
              "A process got no memory, disk space or descriptor for its measurements, so it is "
              "missing; check for a full disk, and 'ulimit -a'.");
  else if (fault)
    notes_add(merge->model.notes, NOTE_DAMAGED,
              "Segment %s %s, so %s of its process is missing; check for a full disk, and repeat "
              "the run.",
              file_name(path), fault, segment ? "part" : "all");
  return segment;
}

static void list_segment(struct merge *merge, GArray *list, const char *path) {
  struct segment_file *segment = read_noting_faults(merge, path, DEPTH_FIRST_UNITS);
  if (!segment) return;
  const struct segment_header *header = &segment->header;
  struct listed_segment listed = {g_strdup(path), header->rank, header->start_time,
                                  process_kind_of(segment, end_of(merge, header)),
                                  header->rank_count};
  g_array_append_val(list, listed);
  merge->tally.is_instrumented |= segment->units->len > 0;
  merge->tally.has_ranks |= header->rank_count > 0;
  merge->highest_kind = MAX(merge->highest_kind, listed.kind);
  segment_file_free(segment);
}

static int compare_segments(const void *left, const void *right) {
  const struct listed_segment *a = left, *b = right;
  if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
  if (a->start_time != b->start_time) return a->start_time < b->start_time ? -1 : 1;
  return strcmp(a->path, b->path);
}

static void clear_listed(void *element) { g_free(((struct listed_segment *)element)->path); }

static GArray *list_segments(struct merge *merge, const char *folder_path) {
  GArray *list = g_array_new(FALSE, FALSE, sizeof(struct listed_segment));
  g_array_set_clear_func(list, clear_listed);
  g_auto(GStrv) paths = segment_paths(folder_path);
  for (char **path = paths; *path; path++) list_segment(merge, list, *path);
  g_array_sort(list, compare_segments);
  return list;
}

static void sum_up(struct merge *merge, const struct segment_file *segment) {
  const struct segment_header *header = &segment->header;
  if (!merge->facts->start_time &&
      (!merge->tally.processes || header->start_time < merge->start_time))
    merge->start_time = header->start_time;
  if (!merge->facts->end_time) merge->end_time = MAX(merge->end_time, end_of(merge, header));
  run_tally_add(&merge->tally, segment, end_of(merge, header));
}

/* Each host has its own clock. A rank that seems to have lived outside the run is on another, and
 * is taken to have started with the run. */
static void align_clock(const struct merge *merge, struct segment_file *segment) {
  const struct segment_header *header = &segment->header;
  uint64_t start = merge->start_time, end = merge->end_time;
  if (header->rank_count && start && end && (header->start_time > end || header->last_time < start))
    segment_file_move(segment, start);
}

/* Heat maps are most of a profile, and nobody reads a thousand: evenly spaced ranks keep theirs. */
static enum segment_depth depth_for(const struct merge *merge,
                                    const struct listed_segment *listed) {
  if (listed->rank_count <= RANKS_WITH_HEAT_MAPS) return DEPTH_ALL;
  uint32_t step = (listed->rank_count - 1) / RANKS_WITH_HEAT_MAPS + 1;
  if ((uint32_t)listed->rank % step == 0) return DEPTH_ALL;
  notes_add(merge->model.notes, NOTE_FEW_HEAT_MAPS,
            "Heat maps are kept for one rank in %u; all other figures cover every rank.", step);
  return DEPTH_NO_HEAT_MAPS;
}

/* No count of a run that goes on is final, not even in a process that has ended. */
static void leave_open(struct segment_file *segment) {
  segment->is_running = true;
  segment->header.flags &= ~SEGMENT_ENDED;
}

static void merge_segment(struct merge *merge, const struct listed_segment *listed) {
  struct segment_file *segment = read_noting_faults(merge, listed->path, depth_for(merge, listed));
  if (!segment) return;
  if (merge->facts->since && !reading_subtract(merge->facts->since, listed->path, segment)) {
    segment_file_free(segment);
    return;
  }
  if (!merge->facts->since) align_clock(merge, segment);
  struct process *process = process_new(&merge->model, merge->modules, segment);
  merge->is_counted |= process->units->len && !(segment->header.flags & SEGMENT_LACKS_COUNTS);
  uint64_t end_time = end_of(merge, &segment->header);
  library_threads_trim(process, segment, end_time);
  sum_up(merge, segment);
  if (merge->facts->is_running) leave_open(segment);
  writer_add_process(merge->writer, process);
  members_divide(process, segment);
  fortran_text_share(segment);
  struct attribution *attribution = attribution_new(process, end_time);
  for (const struct thread_work *thread; (thread = attribution_next_thread(attribution));)
    writer_add_thread(merge->writer, thread);
  if (segment->header.flags & SEGMENT_TRACED && !merge->facts->is_running)
    writer_add_events(merge->writer, attribution);
  attribution_finish(attribution);
  if (merge->frees_nothing) return;
  attribution_free(attribution);
  process_free(process);
  segment_file_free(segment);
}

static char *describe_ending(const struct run_facts *facts, const struct run_tally *tally) {
  if (facts->is_running) return g_strdup("still going");
  if (tally->is_attached) return g_strdup("attached to for a time");
  if (facts->lacks_ending) return g_strdup("ended with an unknown status");
  if (!facts->signal) return g_strdup_printf("exited with status %d", facts->exit_status);
  return g_strdup_printf("ended by signal %d (%s)", facts->signal, strsignal(facts->signal));
}

static bool finish(struct merge *merge, char **error) {
  const struct run_facts *facts = merge->facts;
  g_autofree char *ending = describe_ending(facts, &merge->tally);
  uint64_t start = merge->start_time, end = merge->end_time;
  struct launch launch = {facts, ending, start && end > start ? (end - start) / 1e9 : 0,
                          merge->is_counted, merge->tally.processes && !merge->tally.lacks_stalls};
  run_notes_add(&merge->tally, facts, ending, &merge->model);
  notes_abridge(merge->model.notes);
  arrays_finish(merge->model.arrays);
  return writer_finish(merge->writer, &merge->model, &launch, error);
}

/* That a job has a launcher needs no note. */
static void take_or_leave(struct merge *merge, const struct listed_segment *listed) {
  if (!process_kind_is_left_out(listed->kind, merge->highest_kind))
    merge_segment(merge, listed);
  else if (listed->kind != PROCESS_LAUNCHER && !merge->tally.has_ranks)
    merge->tally.launchers++;
}

/* Summing up takes about an eighth as long as the segments did. */
static void report_progress(const struct merge_progress *progress, unsigned done,
                            unsigned segments) {
  unsigned total = segments + segments / 8 + 1;
  if (progress) progress->report(progress->context, MIN(done, total), total);
}

static bool merge_folder(struct merge *merge, const struct merge_request *request, char **error) {
  g_autoptr(GError) failure = NULL;
  g_autoptr(GDir) folder = g_dir_open(request->segment_folder, 0, &failure);
  if (!folder) {
    *error = g_strdup_printf("cannot read the run's segments: %s", failure->message);
    return false;
  }
  if (!(merge->writer = writer_open(request->profile_path, request->unfinished, error)))
    return false;
  g_autoptr(GArray) list = list_segments(merge, request->segment_folder);
  for (unsigned i = 0; i < list->len; i++) {
    merge->frees_nothing = request->ends_process && i + 1 == list->len;
    take_or_leave(merge, &g_array_index(list, struct listed_segment, i));
    report_progress(request->progress, i + 1, list->len);
  }
  if (!finish(merge, error)) return false;
  report_progress(request->progress, G_MAXUINT, list->len);
  return true;
}

bool merge_segments(const char *segment_folder, const struct run_facts *facts,
                    const char *profile_path, char **error) {
  return merge_as_requested(
      &(struct merge_request){segment_folder, facts, profile_path, NULL, NULL, false}, error);
}

bool merge_as_requested(const struct merge_request *request, char **error) {
  const struct run_facts *facts = request->facts;
  struct nouns *nouns = nouns_new();
  struct merge merge = {.facts = facts,
                        .model = {nouns, arrays_new(nouns), sas_table_new(), notes_new(), NULL,
                                  request->segment_folder, NULL, code_samples_new(), NULL},
                        .modules = modules_new(),
                        .start_time = facts->start_time,
                        .end_time = facts->end_time};
  if (!facts->since && !facts->is_unscaled)
    merge.model.count_scales = count_scales_read(request->segment_folder);
  bool is_written = merge_folder(&merge, request, error);
  if (request->ends_process) return is_written;
  g_clear_pointer(&merge.model.count_scales, g_hash_table_unref);
  g_clear_pointer(&merge.model.links, g_hash_table_unref);
  g_clear_pointer(&merge.model.kernel_symbols, g_array_unref);
  g_hash_table_unref(merge.model.code_samples);
  g_hash_table_unref(merge.modules);
  notes_free(merge.model.notes);
  sas_table_free(merge.model.sets);
  arrays_free(merge.model.arrays);
  nouns_free(nouns);
  return is_written;
}
