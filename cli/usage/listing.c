/* Defines and reads --format, --sort and --top. */
#include "cli/usage/listing.h"

#include "cli/usage/message.h"

#include <limits.h>
#include <string.h>

const struct command_option format_option = {
    .name = "format",
    .value = "FORMAT",
    .kind = VALUE_CHOICE,
    .choices = CHOICES([FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", [FORMAT_CSV] = "csv"),
    .help = "how to print it"};
const struct command_option sort_option = {
    .name = "sort",
    .value = "KEY",
    .help = "a column's title or a JSON key; the largest figure comes first"};
const struct command_option top_option = {
    .name = "top", .value = "N", .choices = CHOICES("all"), .help = "the first N rows, or 'all'"};

enum report_format listing_format(const struct arguments *arguments) {
  return (enum report_format)option_choice(arguments, &format_option);
}

static int parse_top(const char *text) {
  guint64 count = 0;
  if (strcmp(text, "all") != 0 &&
      !g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT64, &count, NULL))
    die(STATUS_USAGE, "--top takes a number from 1 up, or 'all', not '%s'", text);
  return (int)MIN(count, INT_MAX);
}

struct report_request listing_request(const struct arguments *arguments, int text_top) {
  const char *top = option_text(arguments, &top_option);
  struct report_request request = {.format = listing_format(arguments),
                                   .sort = option_text(arguments, &sort_option)};
  if (request.format == FORMAT_TEXT) request.top = text_top;
  if (top) request.top = parse_top(top);
  return request;
}
