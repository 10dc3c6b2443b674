/* The segments of a run at one moment. Taken from later ones, it leaves a window on the run. */
#ifndef PARLANCE_NVMODEL_SEGMENTS_READING_H
#define PARLANCE_NVMODEL_SEGMENTS_READING_H

#include "nvmodel/segments/segment_file.h"

struct reading {
  uint64_t time;
  GHashTable *segments; /* by path */
};

struct reading *reading_take(const char *segment_folder);
void reading_free(struct reading *reading);

/* Leaves in SEGMENT, which was read from PATH, what has happened since the earlier reading. False
 * if its process had ended by then. */
bool reading_subtract(const struct reading *earlier, const char *path,
                      struct segment_file *segment);

#endif
