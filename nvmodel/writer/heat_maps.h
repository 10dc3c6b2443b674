/* Writes the table `part`. Heat samples fill more bins the longer a run is, so only the costliest
 * arrays keep all of theirs apart, and the others' are joined into a few. */
#ifndef PARLANCE_NVMODEL_WRITER_HEAT_MAPS_H
#define PARLANCE_NVMODEL_WRITER_HEAT_MAPS_H

#include "nvmodel/attribution/attribution.h"
#include "nvmodel/store/sql.h"

struct heat_maps *heat_maps_new(void);
void heat_maps_free(struct heat_maps *maps);

/* Keeps a thread's heat samples until all of its process is known. ID is its row of `thread`. */
void heat_maps_add_thread(struct heat_maps *maps, int64_t id, const struct thread_work *thread);
/* Writes those of the threads since the last call. */
void heat_maps_write(struct heat_maps *maps, struct sql_output *output);

#endif
