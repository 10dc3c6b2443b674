/* Writes folded stacks: frames between semicolons, a space, and one figure. */
#include "viewer/export/walk.h"

#include <inttypes.h>

static void write_stack(FILE *out, const struct walk *walk, const struct stack *stack) {
  g_autoptr(GPtrArray) frames = stack_frames(stack);
  for (guint i = 0; i < frames->len; i++) {
    g_autofree char *label = g_strdup(((const struct frame *)frames->pdata[i])->label);
    fprintf(out, "%s%s", i ? ";" : "", g_strdelimit(label, ";", ',')); /* there are no escapes */
  }
  if (stack->frame->has_inexact_bytes && walk->metrics[walk->chosen]->unit == UNIT_BYTES)
    fputs(" (estimate)", out);
  fprintf(out, " %" PRId64 "\n", stack->self[walk->chosen]);
}

static void write_stacks(FILE *out, const struct walk *walk) {
  for (guint i = 0; i < walk->frames.stacks->len; i++) {
    const struct stack *stack = walk->frames.stacks->pdata[i];
    if (stack->self[walk->chosen]) write_stack(out, walk, stack);
  }
}

static bool write_folded(sqlite3 *profile, const struct export_request *request, char **error) {
  return walk_export(profile, request, BY_STACK, write_stacks, error);
}

const struct export_format folded_format = {
    .name = "folded",
    .suffix = ".folded",
    .signature = "(?=.*[;(\\[])(?:[^\\n]+ \\d+\\n){1,8}+(?:\\z|[^\\n]+ \\d+\\n)",
    .takes_metric = true,
    .write = write_folded};
