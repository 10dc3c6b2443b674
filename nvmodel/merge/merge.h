/* Builds one profile from the segments that the processes of a run left in a folder. */
#ifndef PARLANCE_NVMODEL_MERGE_MERGE_H
#define PARLANCE_NVMODEL_MERGE_MERGE_H

#include "nvmodel/provenance/run_facts.h"

/* Replaces `profile_path` only once the new profile is whole, and leaves the folder as it is.
 * Damaged segments, or none at all, give a profile whose `notes` say so. On failure, `*error` is
 * one line without a newline, for the caller to free(). */
bool merge_segments(const char *segment_folder, const struct run_facts *facts,
                    const char *profile_path, char **error);

/* `report` is called as the work advances, last with `done` equal to `total`. The steps are about
 * equally long, and are not segments. */
struct merge_progress {
  void (*report)(void *context, unsigned done, unsigned total);
  void *context;
};

struct merge_request {
  const char *segment_folder;
  const struct run_facts *facts;
  const char *profile_path;
  const struct merge_progress *progress; /* or NULL */
  char *unfinished;  /* or NULL. Its PATH_MAX bytes get the file to remove if the process dies. */
  bool ends_process; /* so that it need not free what it has made, which takes a tenth as long again
                      */
};

/* As merge_segments(), for a caller that watches over it. */
bool merge_as_requested(const struct merge_request *request, char **error);

#endif
