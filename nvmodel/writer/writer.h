/* Writes a profile under a temporary name, one process at a time. */
#ifndef PARLANCE_NVMODEL_WRITER_WRITER_H
#define PARLANCE_NVMODEL_WRITER_WRITER_H

#include "nvmodel/attribution/attribution.h"
#include "nvmodel/provenance/run_facts.h"

struct writer;

/* The one row of `launch`. */
struct launch {
  const struct run_facts *facts;
  const char *ending;
  double seconds;
  bool is_counted, measures_stalls;
};

/* On failure these two set `*error`, for the caller to free. Unless it is NULL, `unfinished` gets
 * the temporary name, in PATH_MAX bytes. */
struct writer *writer_open(const char *path, char *unfinished, char **error);
/* Adds the nouns, gives the profile its name, and frees the writer. */
bool writer_finish(struct writer *writer, const struct model *model, const struct launch *launch,
                   char **error);

void writer_add_process(struct writer *writer, const struct process *process);
/* These add to the latest process: its threads, and then its events. */
void writer_add_thread(struct writer *writer, const struct thread_work *thread);
void writer_add_events(struct writer *writer, const struct attribution *attribution);

#endif
