/* Merges the stacks, and puts a run of calls with no costly branch on one line. */
#include "viewer/reports/array/kernel_tree.h"

#include "nvmodel/definitions/thresholds.h"

#include <string.h>

/* Of the array's time in the kernel, and of a caller's time. */
static const double least_shown_share = 0.08, main_callee_share = 0.9;

struct branch {
  char *name;
  double seconds, samples;
  GPtrArray *inner;
};

static void branch_free(struct branch *branch) {
  g_free(branch->name);
  g_ptr_array_unref(branch->inner);
  g_free(branch);
}

static struct branch *branch_new(const char *name) {
  struct branch branch = {g_strdup(name), 0, 0,
                          g_ptr_array_new_with_free_func((GDestroyNotify)branch_free)};
  return g_memdup2(&branch, sizeof branch);
}

static gboolean has_name(const void *branch, const void *name) {
  return g_str_equal(((const struct branch *)branch)->name, name);
}

static struct branch *enter(struct branch *outer, const char *name, const struct rows *rows,
                            int row) {
  unsigned at = outer->inner->len;
  if (!g_ptr_array_find_with_equal_func(outer->inner, name, has_name, &at))
    g_ptr_array_add(outer->inner, branch_new(name));
  struct branch *branch = outer->inner->pdata[at];
  branch->seconds += rows_number(rows, row, "seconds");
  branch->samples += rows_number(rows, row, "samples");
  return branch;
}

static void add_stack(struct branch *root, const struct rows *rows, int row) {
  const char *file = rows_text(rows, row, "object"), *stack = rows_text(rows, row, "stack");
  g_autofree char *call = g_strconcat(rows_text(rows, row, "call"), file ? " " : NULL, file, NULL);
  g_auto(GStrv) functions = g_strsplit(stack ? stack : "", ";", -1);
  struct branch *branch = enter(root, call ? call : "", rows, row);
  for (char **function = functions; *function; function++)
    branch = enter(branch, *function, rows, row);
}

static int costliest_first(const void *left, const void *right) {
  const struct branch *a = *(struct branch *const *)left, *b = *(struct branch *const *)right;
  return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

static const struct branch *main_callee(const struct branch *branch) {
  g_ptr_array_sort(branch->inner, costliest_first);
  const struct branch *first = branch->inner->len ? branch->inner->pdata[0] : NULL;
  return first && first->seconds >= main_callee_share * branch->seconds ? first : NULL;
}

static void write_inner(const struct terminal *terminal, const struct branch *outer, int depth,
                        double least, struct time_scale scale) {
  g_ptr_array_sort(outer->inner, costliest_first);
  for (unsigned i = 0; i < outer->inner->len; i++) {
    const struct branch *branch = outer->inner->pdata[i], *last = branch;
    if (branch->seconds < least) return;
    g_autoptr(GString) calls = g_string_new(branch->name);
    for (const struct branch *next; depth && (next = main_callee(last)); last = next)
      g_string_append_printf(calls, " > %s", next->name);
    g_autofree char *share = units_sampled_share(scale, branch->seconds);
    g_autofree char *marked =
        g_strconcat(branch->samples < FEW_SAMPLES && *share != '<' ? "~" : "", share, NULL);
    g_autofree char *start = g_strdup_printf("%7s  %*s", marked, depth, "");
    g_autofree char *text = terminal_wrap_beside(terminal, (int)strlen(start), calls->str);
    fprintf(terminal->out, "%s%s\n", start, text);
    write_inner(terminal, last, depth + 1, least, scale);
  }
}

void kernel_tree_write(const struct terminal *terminal, const struct rows *stacks,
                       struct time_scale scale) {
  if (!stacks->count) return;
  struct branch *root = branch_new("");
  for (int row = 0; row < stacks->count; row++) add_stack(root, stacks, row);
  terminal_write_section(terminal, "In the kernel (each time includes those below it)");
  write_inner(terminal, root, 0, least_shown_share * rows_total(stacks, "seconds"), scale);
  branch_free(root);
}
