/* The profile that `run` or `merge` writes, and the folder of segments that it is made from. */
#ifndef PARLANCE_CLI_OUTPUT_H
#define PARLANCE_CLI_OUTPUT_H

#include "nvmodel/merge.h"

struct output {
  char *name;   /* as the user knows it */
  char *target; /* absolute, with links resolved */
  char *folder; /* that holds the target */
};

/* Dies unless a profile may be written there. */
struct output output_prepare(const char *name);

/* A new, empty folder beside the profile. Dies if it cannot be made. Free it with g_free. */
char *output_make_segment_folder(const struct output *output);
void output_remove_segment_folder(const char *path);

/* Merges, with a progress bar on a terminal. On failure, sets `*error` for the caller to free(). */
bool output_write(const struct output *output, const char *segment_folder,
                  const struct run_facts *facts, char **error);
void output_summarize(const struct output *output);

/* Quoted where a shell would need it. Free it with g_free. */
char *shell_word(const char *word);

#endif
