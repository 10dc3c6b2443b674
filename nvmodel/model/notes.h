/* What the reader of a profile should know about its limits. */
#ifndef PARLANCE_NVMODEL_MODEL_NOTES_H
#define PARLANCE_NVMODEL_MODEL_NOTES_H

#include <glib.h>

/* The gravest first. */
enum note_kind {
  NOTE_RUNNING,
  NOTE_NO_PROCESS,
  NOTE_NOT_INSTRUMENTED,
  NOTE_BINARY_CHANGED,
  NOTE_RANKS_MISSING,
  NOTE_DAMAGED,
  NOTE_CUT_SHORT,
  NOTE_LOSSES,
  NOTE_PARTLY_MEASURED,
  NOTE_ATTACHED,
  NOTE_NO_WAITS,
  NOTE_NO_MESSAGES,
  NOTE_STEERED,
  NOTE_TOO_SHORT,
  NOTE_SOURCE_CHANGED,
  NOTE_NO_LINES,
  NOTE_NO_STALLS,
  NOTE_NO_KERNEL,
  NOTE_UNIT_LEFT_ALONE,
  NOTE_FUNCTION_LEFT_ALONE,
  NOTE_PROCESS_LEFT_OUT,
  NOTE_FEW_HEAT_MAPS,
  NOTE_KINDS,
};

struct notes {
  GPtrArray *texts[NOTE_KINDS];
  GHashTable *seen;
};

struct notes *notes_new(void);
void notes_free(struct notes *notes);
/* A note that is already there is not added again. */
void notes_add(struct notes *notes, enum note_kind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Replaces all but the first few notes of each kind with their number. */
void notes_abridge(struct notes *notes);
const char *note_kind_name(enum note_kind kind);

#endif
