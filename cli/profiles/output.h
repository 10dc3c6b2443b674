/* The profile that `run`, `merge` or `steer snapshot` writes. */
#ifndef PARLANCE_CLI_PROFILES_OUTPUT_H
#define PARLANCE_CLI_PROFILES_OUTPUT_H

#include "cli/usage/command.h"
#include "nvmodel/merge/merge.h"

#include <sqlite3.h>

extern const struct command_option label_option;

struct output {
  char *name;      /* as the user knows it */
  char *target;    /* absolute, with links resolved */
  char *folder;    /* that holds the target */
  bool is_partial; /* a later merge of the same folder of ranks is to replace this profile */
  /* These are set by `output_write`. */
  sqlite3 *written; /* opened before another run could give its name to another */
  char *earlier;    /* where the profile that had the name is now, or NULL */
};

/* Dies unless a profile may be written there. */
struct output output_prepare(const char *name);

/* Merges, with a progress bar on a terminal, and keeps any earlier profile under another name. On
 * failure, sets `*error` for the caller to free(). */
bool output_write(struct output *output, const char *segment_folder, const struct run_facts *facts,
                  char **error);
void output_mention_earlier(const struct output *output);
/* Does that too. */
void output_summarize(struct output *output);

#endif
