/* Finds the gaps among the ranks of a job. */
#include "nvmodel/merge/ranks.h"

enum { LISTED_GAPS = 5 };

static void skip_to(struct ranks *ranks, uint32_t rank) {
  if (rank <= ranks->next) return;
  g_autoptr(GString) gap = g_string_new(ranks->gaps ? ", " : "");
  ranks->missing += rank - ranks->next;
  if (++ranks->gaps > LISTED_GAPS + 1) return;
  if (ranks->gaps > LISTED_GAPS)
    g_string_append(gap, "...");
  else if (rank - ranks->next == 1)
    g_string_append_printf(gap, "%u", ranks->next);
  else
    g_string_append_printf(gap, "%u-%u", ranks->next, rank - 1);
  g_strlcat(ranks->list, gap->str, sizeof ranks->list);
}

void ranks_add(struct ranks *ranks, const struct segment_header *header) {
  if (header->rank < 0 || (uint32_t)header->rank >= header->rank_count) return;
  ranks->count = MAX(ranks->count, header->rank_count);
  skip_to(ranks, header->rank);
  ranks->next = header->rank + 1U;
}

bool ranks_note_missing(struct ranks *ranks, struct notes *notes) {
  skip_to(ranks, ranks->count);
  if (!ranks->missing) return false;
  notes_add(notes, NOTE_RANKS_MISSING,
            "The profile is partial: %u of %u ranks left no segment (rank%s %s); give all hosts a "
            "shared folder, or gather their segments for 'parlance merge'.",
            ranks->missing, ranks->count, ranks->missing == 1 ? "" : "s", ranks->list);
  return true;
}
