/* The options of the subcommands that print rows. */
#ifndef PARLANCE_CLI_USAGE_LISTING_H
#define PARLANCE_CLI_USAGE_LISTING_H

#include "cli/usage/options.h"
#include "viewer/reports/report.h"

extern const struct command_option format_option, sort_option, top_option;

/* Dies if there is no format of that name. */
enum report_format listing_format(const struct arguments *arguments);

/* What those options ask for, with no view yet. Unless told otherwise, text shows TEXT_TOP rows, or
 * all if that is zero. */
struct report_request listing_request(const struct arguments *arguments, int text_top);

#endif
