/* Writes Callgrind's format, in which a loop, a construct or an array is a function too. */
#include "viewer/export/walk.h"
#include "viewer/text/text.h"

#include <inttypes.h>

static const char *const units[] = {
    [UNIT_SECONDS] = "_ns", [UNIT_BYTES] = "_bytes", [UNIT_COUNT] = ""};

struct document {
  FILE *out;
  const struct walk *walk;
  GHashTable *files, *functions; /* the numbers of those that have been named */
};

/* Always with a number, so that a name which starts like one is not taken for it. */
static void write_name(FILE *out, const char *key, GHashTable *numbers, const void *thing,
                       const char *name) {
  guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, thing));
  if (number) {
    fprintf(out, "%s=(%u)\n", key, number);
    return;
  }
  number = g_hash_table_size(numbers) + 1;
  g_hash_table_insert(numbers, (void *)thing, GUINT_TO_POINTER(number));
  fprintf(out, "%s=(%u) %s\n", key, number, name && *name ? name : "???");
}

static void write_file(const struct document *document, const char *key, const char *file) {
  write_name(document->out, key, document->files, file, file);
}

static void write_values(const struct document *document, const int64_t *values) {
  for (int m = 0; m < document->walk->metric_count; m++)
    fprintf(document->out, " %" PRId64, values[m]);
  fputc('\n', document->out);
}

static void write_line(const struct document *document, int line, const int64_t *values) {
  fprintf(document->out, "%d", line);
  write_values(document, values);
}

/* What follows is at lines of FILE. */
static void begin_function(const struct document *document, const struct frame *frame,
                           const char *file) {
  fputc('\n', document->out);
  write_file(document, "fl", frame->file);
  write_name(document->out, "fn", document->functions, frame, frame->label);
  if (file != frame->file) write_file(document, "fi", file);
}

/* Readers take the costs of no calls for the caller's own, so what was not counted is one call. */
static void write_call(const struct document *document, const struct stack *callee,
                       const char *file, int line, const int64_t *values) {
  const struct frame *frame = callee->frame;
  begin_function(document, callee->parent->frame, file);
  write_file(document, "cfi", frame->file);
  write_name(document->out, "cfn", document->functions, frame, frame->label);
  fprintf(document->out, "calls=%" PRId64 " %d\n", MAX(callee->entries, 1), frame->line);
  write_line(document, line, values);
}

/* An array's cost stays on the line that uses it, as that of an inlined function would. */
static void write_cost(const struct document *document, const struct walk_cost *cost) {
  const struct frame *frame = cost->stack->frame;
  if (frame->is_array) write_call(document, cost->stack, cost->file, cost->line, cost->values);
  begin_function(document, frame, cost->file);
  write_line(document, cost->line, cost->values);
}

static void write_header(const struct document *document) {
  const struct walk *walk = document->walk;
  FILE *out = document->out;
  const char *command = rows_text(walk->run, 0, "command");
  g_autofree char *printable = text_printable(command ? command : "");
  fputs("# callgrind format\nversion: 1\ncreator: parlance " PARLANCE_VERSION "\n", out);
  fprintf(out, "cmd: %s\n", printable);
  for (guint i = 0; i < walk->caveats->len; i++)
    fprintf(out, "desc: Note: %s\n", (const char *)walk->caveats->pdata[i]);
  fputs("desc: Note: Numbers of calls mean nothing, but for loops and constructs that were counted."
        "\npositions: line\nevents:",
        out);
  for (int m = 0; m < walk->metric_count; m++)
    fprintf(out, " %s%s", walk->metrics[m]->exported_as, units[walk->metrics[m]->unit]);
  fputs("\nsummary:", out);
  write_values(document, walk->total);
}

static bool has_cost(const struct stack *stack) {
  for (int m = 0; m < EXPORT_METRICS; m++)
    if (stack->total[m]) return true;
  return false;
}

static void write_document(FILE *out, const struct walk *walk) {
  g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
  struct document document = {out, walk, files, functions};
  write_header(&document);
  for (guint i = 0; i < walk->frames.stacks->len; i++) {
    const struct stack *stack = walk->frames.stacks->pdata[i];
    if (!stack->parent || stack->frame->is_array || !has_cost(stack)) continue;
    write_call(&document, stack, stack->parent->frame->file, stack_entry_line(stack), stack->total);
  }
  for (guint i = 0; i < walk->costs->len; i++)
    write_cost(&document, &g_array_index(walk->costs, struct walk_cost, i));
}

static bool write_callgrind(sqlite3 *profile, const struct export_request *request, char **error) {
  return walk_export(profile, request, BY_LINE, write_document, error);
}

const struct export_format callgrind_format = {
    .name = "callgrind",
    .suffix = ".callgrind",
    .signature = "# callgrind format\\nversion: 1\\ncreator: parlance ",
    .write = write_callgrind};
