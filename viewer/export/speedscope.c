/* Writes speedscope's JSON: a profile for each metric, and the chosen one's for each thread. */
#include "viewer/export/walk.h"
#include "viewer/text/text.h"

#include <inttypes.h>
#include <string.h>

/* Its menu lists them all. */
enum { MOST_THREADS = 256 };

static const char *const units[] = {
    [UNIT_SECONDS] = "nanoseconds", [UNIT_BYTES] = "bytes", [UNIT_COUNT] = "none"};

struct slice {
  const struct stack *stack;
  int64_t weight;
};

static void write_member(FILE *out, const char *key, const char *text) {
  fprintf(out, "\"%s\":", key);
  text_write_json(out, text ? text : "", text ? strlen(text) : 0);
}

static void write_frame(FILE *out, const struct frame *frame, const char *remark) {
  g_autofree char *name = g_strconcat(frame->label, remark, NULL);
  fputc('{', out);
  write_member(out, "name", name);
  if (frame->file) {
    fputc(',', out);
    write_member(out, "file", frame->file);
  }
  if (frame->line) fprintf(out, ",\"line\":%d", frame->line);
  fputc('}', out);
}

/* An array whose bytes are estimates has a second frame that says so, right after its own. Returns
 * the place of each frame in the list. */
static int *write_frames(FILE *out, const GPtrArray *frames) {
  int *places = g_new(int, frames->len), count = 0;
  for (guint i = 0; i < frames->len; i++) {
    const struct frame *frame = frames->pdata[i];
    fputs(i ? ",\n" : "\n", out);
    write_frame(out, frame, "");
    places[i] = count++;
    if (!frame->has_inexact_bytes) continue;
    fputs(",\n", out);
    write_frame(out, frame, " (estimate)");
    count++;
  }
  return places;
}

struct document {
  FILE *out;
  const struct walk *walk;
  const int *places;
  int profile_count;
};

static void write_stack(const struct document *document, const struct stack *stack, bool of_bytes) {
  g_autoptr(GPtrArray) frames = stack_frames(stack);
  for (guint i = 0; i < frames->len; i++) {
    const struct frame *frame = frames->pdata[i];
    fprintf(document->out, "%c%d", i ? ',' : '[',
            document->places[frame->index] + (of_bytes && frame->has_inexact_bytes));
  }
  fputc(']', document->out);
}

/* Only the first may be empty, since a document needs one. */
static void write_profile(struct document *document, int metric, const char *whose,
                          const GArray *slices) {
  if (document->profile_count && !slices->len) return;
  FILE *out = document->out;
  const struct metric *about = document->walk->metrics[metric];
  int64_t total = 0;
  fprintf(out, "%s\n{\"type\":\"sampled\",\"name\":\"%s, %s\",\"unit\":\"%s\",\"samples\":[",
          document->profile_count++ ? "," : "", about->exported_as, whose, units[about->unit]);
  for (guint i = 0; i < slices->len; i++) {
    if (i) fputc(',', out);
    write_stack(document, g_array_index(slices, struct slice, i).stack, about->unit == UNIT_BYTES);
  }
  fputs("],\"weights\":[", out);
  for (guint i = 0; i < slices->len; i++) {
    int64_t weight = g_array_index(slices, struct slice, i).weight;
    fprintf(out, "%s%" PRId64, i ? "," : "", weight);
    total += weight;
  }
  fprintf(out, "],\"startValue\":0,\"endValue\":%" PRId64 "}", total);
}

static void add_slice(GArray *slices, const struct stack *stack, int64_t weight) {
  struct slice slice = {stack, weight};
  if (weight) g_array_append_val(slices, slice);
}

static void write_whole_run(struct document *document, int metric) {
  const GPtrArray *stacks = document->walk->frames.stacks;
  g_autoptr(GArray) slices = g_array_new(FALSE, FALSE, sizeof(struct slice));
  for (guint i = 0; i < stacks->len; i++) {
    const struct stack *stack = stacks->pdata[i];
    add_slice(slices, stack, stack->self[metric]);
  }
  write_profile(document, metric, "all threads", slices);
}

static bool is_same_thread(const struct walk_cost *a, const struct walk_cost *b) {
  return a->rank == b->rank && a->pid == b->pid && a->thread == b->thread;
}

static void write_threads(struct document *document) {
  const struct walk *walk = document->walk;
  g_autoptr(GArray) slices = g_array_new(FALSE, FALSE, sizeof(struct slice));
  for (guint i = 0; i < walk->costs->len; i++) {
    const struct walk_cost *cost = &g_array_index(walk->costs, struct walk_cost, i);
    add_slice(slices, cost->stack, cost->values[walk->chosen]);
    if (i + 1 < walk->costs->len && is_same_thread(cost, cost + 1)) continue;
    g_autofree char *whose =
        rows_number(walk->run, 0, "processes") > 1
            ? g_strdup_printf("rank %d, pid %d, thread %d", cost->rank, cost->pid, cost->thread)
            : g_strdup_printf("thread %d", cost->thread);
    write_profile(document, walk->chosen, whose, slices);
    g_array_set_size(slices, 0);
  }
}

static void write_document(FILE *out, const struct walk *walk) {
  fputs("{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",", out);
  fputs("\"exporter\":\"parlance@" PARLANCE_VERSION "\",\"activeProfileIndex\":0,", out);
  write_member(out, "name", rows_text(walk->run, 0, "command"));
  fputs(",\"shared\":{\"frames\":[", out);
  g_autofree int *places = write_frames(out, walk->frames.all);
  fputs("]},\"profiles\":[", out);
  struct document document = {out, walk, places, 0};
  write_whole_run(&document, walk->chosen);
  for (int m = 0; m < walk->metric_count; m++)
    if (m != walk->chosen) write_whole_run(&document, m);
  double threads = rows_number(walk->run, 0, "threads");
  if (threads > 1 && threads <= MOST_THREADS) write_threads(&document);
  fputs("]}\n", out);
}

static bool write_speedscope(sqlite3 *profile, const struct export_request *request, char **error) {
  return walk_export(profile, request, BY_THREAD, write_document, error);
}

const struct export_format speedscope_format = {.name = "speedscope",
                                                .suffix = ".speedscope.json",
                                                .signature = "\\{[^\\n]*\"exporter\":\"parlance@",
                                                .takes_metric = true,
                                                .write = write_speedscope};
