/* The tree of stacks: functions, loops, constructs and phases, with arrays as its leaves. */
#ifndef PARLANCE_VIEWER_EXPORT_FRAMES_H
#define PARLANCE_VIEWER_EXPORT_FRAMES_H

#include "nvmodel/definitions/metrics.h"

#include <glib.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

enum { EXPORT_METRICS = G_N_ELEMENTS(((const char *[]){EXPORTED_METRICS})) };

/* Its texts are printable, and the same text has the same address. */
struct frame {
  int index;
  const char *label; /* no other frame of its file has it */
  const char *name;  /* of its noun */
  const char *file;  /* or NULL */
  int line;          /* or zero */
  bool is_nested;    /* a loop or a construct: it is entered at its own line */
  bool is_array;
  bool has_inexact_bytes;
};

struct stack {
  const struct frame *frame;
  struct stack *parent;
  int64_t entries; /* zero unless counted */
  int64_t self[EXPORT_METRICS], total[EXPORT_METRICS];
};

struct frames {
  GPtrArray *all;    /* of struct frame */
  GPtrArray *stacks; /* each after its parent */
  GHashTable *by_noun, *by_sas, *by_label, *interned_stacks;
};

/* Needs frames_clear() even if it fails. Then `*error` is one line, for free(). */
bool frames_load(struct frames *frames, sqlite3 *profile, char **error);
void frames_clear(struct frames *frames);

/* A printable copy that is interned, or NULL for NULL. */
const char *frames_text(const char *text);

/* Both return NULL if there is none. */
const struct frame *frames_of_noun(const struct frames *frames, int noun);
struct stack *frames_of_sas(const struct frames *frames, int sas);

/* A stack of one frame that stands for no noun. */
struct stack *frames_outside(struct frames *frames, const char *label);

struct stack *frames_push(struct frames *frames, struct stack *parent, const struct frame *frame);

/* The line at which a stack's parent enters it. A profile has no call sites, so that for a
 * function is the parent's first. */
int stack_entry_line(const struct stack *stack);

/* Its frames, outermost first. */
GPtrArray *stack_frames(const struct stack *stack);

#endif
