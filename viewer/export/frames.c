/* Gives each noun a frame, and each set of active sentences a stack. */
#include "viewer/export/frames.h"

#include "viewer/data/rows.h"
#include "viewer/text/text.h"

static const char nouns_sql[] =
    "SELECT n.id, n.name, f.path AS file, n.line, n.kind = 'array' AS is_array,"
    "  n.kind IN ('loop', 'construct') AS is_nested, a.inexact_because NOT NULL AS is_inexact,"
    "  CASE n.kind WHEN 'array' THEN printf('[%s]', n.name)"
    "    WHEN 'phase' THEN printf('%s (phase)', n.name)"
    "    WHEN 'sentence' THEN printf('%s %s (%s)', n.sentence_verb, n.name, n.sentence_level)"
    "    ELSE coalesce(nullif(trim(n.name), ''), '(unnamed)') END AS label "
    "FROM noun n LEFT JOIN file f ON f.id = n.file LEFT JOIN array a ON a.noun = n.id "
    "WHERE n.id IN (SELECT scope FROM sas UNION SELECT array FROM array_total) ORDER BY n.id";

const char *frames_text(const char *text) {
  if (!text) return NULL;
  g_autofree char *printable = text_printable(text);
  return g_intern_string(printable);
}

static guint hash_label(const void *key) {
  const struct frame *frame = key;
  return g_direct_hash(frame->label) * 31 + g_direct_hash(frame->file);
}

static gboolean has_same_label(const void *left, const void *right) {
  const struct frame *a = left, *b = right;
  return a->label == b->label && a->file == b->file;
}

/* Readers would take two loops on one line for one that recurs. */
static struct frame *add_frame(struct frames *frames, struct frame frame) {
  const char *label = frame.label;
  for (int number = 2; g_hash_table_contains(frames->by_label, &frame); number++) {
    g_autofree char *numbered = g_strdup_printf("%s (%d)", label, number);
    frame.label = frames_text(numbered);
  }
  frame.index = (int)frames->all->len;
  struct frame *added = g_memdup2(&frame, sizeof frame);
  g_ptr_array_add(frames->all, added);
  g_hash_table_add(frames->by_label, added);
  return added;
}

static void add_noun(struct frames *frames, const struct rows *nouns, int row) {
  struct frame frame = {.label = frames_text(rows_text(nouns, row, "label")),
                        .name = frames_text(rows_text(nouns, row, "name")),
                        .file = frames_text(rows_text(nouns, row, "file")),
                        .line = rows_whole(nouns, row, "line"),
                        .is_nested = rows_whole(nouns, row, "is_nested"),
                        .is_array = rows_whole(nouns, row, "is_array"),
                        .has_inexact_bytes = rows_whole(nouns, row, "is_inexact")};
  if (frame.is_nested && frame.file) {
    g_autofree char *file = g_path_get_basename(frame.file);
    g_autofree char *placed = g_strdup_printf("%s at %s:%d", frame.label, file, frame.line);
    frame.label = frames_text(placed);
  }
  g_hash_table_insert(frames->by_noun, GINT_TO_POINTER(rows_whole(nouns, row, "id")),
                      add_frame(frames, frame));
}

/* A set's id is higher than its parent's, so a damaged profile can make no cycle. */
static void add_sas(struct frames *frames, const struct rows *sets, int row) {
  const struct frame *frame = frames_of_noun(frames, rows_whole(sets, row, "scope"));
  struct stack *parent = frames_of_sas(frames, rows_whole(sets, row, "parent"));
  if (!frame || frame->is_array) return;
  g_hash_table_insert(frames->by_sas, GINT_TO_POINTER(rows_whole(sets, row, "id")),
                      frames_push(frames, parent, frame));
}

static guint hash_stack(const void *key) {
  const struct stack *stack = key;
  return g_direct_hash(stack->parent) * 31 + stack->frame->index;
}

static gboolean is_same_stack(const void *left, const void *right) {
  const struct stack *a = left, *b = right;
  return a->parent == b->parent && a->frame == b->frame;
}

bool frames_load(struct frames *frames, sqlite3 *profile, char **error) {
  *frames = (struct frames){.all = g_ptr_array_new_with_free_func(g_free),
                            .stacks = g_ptr_array_new_with_free_func(g_free),
                            .by_noun = g_hash_table_new(NULL, NULL),
                            .by_sas = g_hash_table_new(NULL, NULL),
                            .by_label = g_hash_table_new(hash_label, has_same_label),
                            .interned_stacks = g_hash_table_new(hash_stack, is_same_stack)};
  g_autoptr(Rows) nouns = rows_query(profile, nouns_sql, error);
  g_autoptr(Rows) sets =
      nouns ? rows_query(profile, "SELECT id, parent, scope FROM sas ORDER BY id", error) : NULL;
  if (!sets) return false;
  for (int row = 0; row < nouns->count; row++) add_noun(frames, nouns, row);
  for (int row = 0; row < sets->count; row++) add_sas(frames, sets, row);
  return true;
}

void frames_clear(struct frames *frames) {
  g_hash_table_unref(frames->by_noun);
  g_hash_table_unref(frames->by_sas);
  g_hash_table_unref(frames->by_label);
  g_hash_table_unref(frames->interned_stacks);
  g_ptr_array_unref(frames->stacks);
  g_ptr_array_unref(frames->all);
}

const struct frame *frames_of_noun(const struct frames *frames, int noun) {
  return g_hash_table_lookup(frames->by_noun, GINT_TO_POINTER(noun));
}

struct stack *frames_of_sas(const struct frames *frames, int sas) {
  return g_hash_table_lookup(frames->by_sas, GINT_TO_POINTER(sas));
}

struct stack *frames_outside(struct frames *frames, const char *label) {
  struct frame wanted = {.label = frames_text(label)};
  const struct frame *frame = g_hash_table_lookup(frames->by_label, &wanted);
  return frames_push(frames, NULL, frame ? frame : add_frame(frames, wanted));
}

struct stack *frames_push(struct frames *frames, struct stack *parent, const struct frame *frame) {
  struct stack wanted = {.frame = frame, .parent = parent};
  struct stack *stack = g_hash_table_lookup(frames->interned_stacks, &wanted);
  if (stack) return stack;
  stack = g_memdup2(&wanted, sizeof wanted);
  g_ptr_array_add(frames->stacks, stack);
  g_hash_table_add(frames->interned_stacks, stack);
  return stack;
}

int stack_entry_line(const struct stack *stack) {
  const struct frame *inner = stack->frame, *outer = stack->parent->frame;
  return inner->is_nested && inner->file == outer->file ? inner->line : outer->line;
}

GPtrArray *stack_frames(const struct stack *stack) {
  GPtrArray *frames = g_ptr_array_new();
  for (; stack; stack = stack->parent) g_ptr_array_insert(frames, 0, (void *)stack->frame);
  return frames;
}
