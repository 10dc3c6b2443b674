/* What steering shares with parlance.h. */
#ifndef PARLANCE_MAPRT_ADAPTORS_ANNOTATIONS_H
#define PARLANCE_MAPRT_ADAPTORS_ANNOTATIONS_H

/* As `parlance_phase`, for a thread that has entered the runtime. */
void annotations_start_phase(const char *name);

#endif
