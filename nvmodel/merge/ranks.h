/* Which of an MPI job's ranks left a segment. */
#ifndef PARLANCE_NVMODEL_MERGE_RANKS_H
#define PARLANCE_NVMODEL_MERGE_RANKS_H

#include "format/segment.h"
#include "nvmodel/model/notes.h"

#include <stdbool.h>

/* It starts as zeroes. */
struct ranks {
  uint32_t count, next; /* all those below `next` were seen or are missing */
  uint32_t missing, gaps;
  char list[128]; /* of the first gaps, such as `2, 5-7` */
};

/* Processes come in the order of their ranks. */
void ranks_add(struct ranks *ranks, const struct segment_header *header);
/* Says whether any is missing, and if so notes which. */
bool ranks_note_missing(struct ranks *ranks, struct notes *notes);

#endif
