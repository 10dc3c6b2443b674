/* The options of the subcommands that print rows. */
#ifndef PARLANCE_CLI_LISTING_H
#define PARLANCE_CLI_LISTING_H

#include "cli/commands.h"
#include "viewer/report.h"

#define LISTING_USAGE                                                                              \
  "  --format FORMAT   text (default), json or csv\n"                                              \
  "  --sort KEY        a column's title or a JSON key; the largest figure comes first\n"           \
  "  --top N           the first N rows, or 'all'\n"

/* Dies if there is no format of that name. */
enum report_format listing_parse_format(const char *name);

/* Zero for `all`. Dies if it is no number of rows. */
int listing_parse_top(const char *text);

/* Reads `[FILE] [--view V] [--format F] [--sort KEY] [--top N]` into REQUEST, or dies; for a
 * profile's views, also `[--policy P] [--level L]`. Text shows TEXT_TOP rows unless told otherwise.
 * Returns FILE, or NULL. */
const char *listing_parse(const struct command *command, const struct view *views, int text_top,
                          int argc, char **argv, struct report_request *request);

#endif
