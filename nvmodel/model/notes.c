/* Collects notes, so that a thousand ranks with one fault say it once. */
#include "nvmodel/model/notes.h"

enum { MAX_NOTES_OF_A_KIND = 4 };

struct notes *notes_new(void) {
  struct notes *notes = g_new(struct notes, 1);
  for (int kind = 0; kind < NOTE_KINDS; kind++) notes->texts[kind] = g_ptr_array_new();
  notes->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return notes;
}

void notes_free(struct notes *notes) {
  for (int kind = 0; kind < NOTE_KINDS; kind++) g_ptr_array_unref(notes->texts[kind]);
  g_hash_table_unref(notes->seen);
  g_free(notes);
}

void notes_add(struct notes *notes, enum note_kind kind, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdelimit(g_strdup_vprintf(format, arguments), "\r\n", ' ');
  va_end(arguments);
  if (g_hash_table_contains(notes->seen, text)) return;
  g_ptr_array_add(notes->texts[kind], text);
  g_hash_table_add(notes->seen, g_steal_pointer(&text));
}

static const char *describe_surplus(enum note_kind kind) {
  switch (kind) {
  case NOTE_UNIT_LEFT_ALONE: return "files were left alone; 'parlance map PROGRAM' lists them";
  case NOTE_FUNCTION_LEFT_ALONE:
    return "functions were left alone; 'parlance map PROGRAM' lists them";
  case NOTE_BINARY_CHANGED: return "binaries changed or went away";
  case NOTE_SOURCE_CHANGED: return "sources changed or went away";
  case NOTE_NO_LINES: return "binaries have no line table";
  case NOTE_DAMAGED: return "files are damaged";
  default: return NULL;
  }
}

void notes_abridge(struct notes *notes) {
  for (int kind = 0; kind < NOTE_KINDS; kind++) {
    unsigned count = notes->texts[kind]->len, kept = MAX_NOTES_OF_A_KIND - 1;
    if (count <= MAX_NOTES_OF_A_KIND || !describe_surplus(kind)) continue;
    g_ptr_array_set_size(notes->texts[kind], kept);
    notes_add(notes, kind, "%u more %s.", count - kept, describe_surplus(kind));
  }
}

const char *note_kind_name(enum note_kind kind) {
  static const char *const names[NOTE_KINDS] = {
      [NOTE_RUNNING] = "running",
      [NOTE_NO_PROCESS] = "no-process",
      [NOTE_NOT_INSTRUMENTED] = "not-instrumented",
      [NOTE_BINARY_CHANGED] = "binary-changed",
      [NOTE_RANKS_MISSING] = "ranks-missing",
      [NOTE_DAMAGED] = "damaged",
      [NOTE_CUT_SHORT] = "cut-short",
      [NOTE_LOSSES] = "losses",
      [NOTE_PARTLY_MEASURED] = "partly-measured",
      [NOTE_ATTACHED] = "attached",
      [NOTE_NO_WAITS] = "no-waits",
      [NOTE_NO_MESSAGES] = "no-messages",
      [NOTE_STEERED] = "steered",
      [NOTE_TOO_SHORT] = "too-short",
      [NOTE_SOURCE_CHANGED] = "source-changed",
      [NOTE_NO_LINES] = "no-lines",
      [NOTE_NO_STALLS] = "no-stalls",
      [NOTE_NO_KERNEL] = "no-kernel",
      [NOTE_UNIT_LEFT_ALONE] = "unit-left-alone",
      [NOTE_FUNCTION_LEFT_ALONE] = "function-left-alone",
      [NOTE_PROCESS_LEFT_OUT] = "process-left-out",
      [NOTE_FEW_HEAT_MAPS] = "few-heat-maps",
  };
  return names[kind];
}
