/* Decides when the segment becomes a file, and names it. Only the first two are unsafe in a signal
 * handler. A process publishes before it has a second thread. */
#ifndef PARLANCE_MAPRT_PUBLISHING_PUBLISH_H
#define PARLANCE_MAPRT_PUBLISHING_PUBLISH_H

#include "format/segment.h"

#include <stdbool.h>

/* Reads the environment, and returns whether a profile is wanted. */
bool publish_prepare(void);
/* Writes the folder and a slash, which leaves room in PATH_MAX for a name. Returns the end. */
char *publish_copy_folder(char *copy);
/* Has a copy of the program kept, if the segment is ever published. */
void publish_with_copy(const struct segment_module *program);
void publish_set_rank(void);

void publish(void);
/* The first process of a run always leaves a segment, so that the report can say what it was. */
void publish_if_first(void);
/* Called at each sample: a process that uses some CPU time is worth a segment. */
void publish_if_busy(void);
/* Leaves word of a process that cannot be recorded. */
void publish_absence(void);
/* Once the process has recorded its end: makes sure that the merge will see that. */
void publish_end(void);
/* In a child, which has yet to earn its own. */
void publish_forget(void);

#endif
