/* Turns --trace and --trace-events into the variable that the runtime reads. */
#include "cli/launch/tracing.h"

#include "cli/usage/message.h"
#include "format/segment.h"

#include <glib.h>

#define USUAL_EVENTS "200000"

enum { FEWEST_EVENTS = 100 };

const struct command_option trace_option = {
    .name = "trace", .help = "record events too, for an exact timeline and the critical path"};
const struct command_option trace_events_option = {
    .name = "trace-events",
    .value = "COUNT",
    .help = "trace, and keep this many events for each process (default: " USUAL_EVENTS ")"};

void tracing_settle(const struct arguments *arguments) {
  const char *count = option_text(arguments, &trace_events_option);
  if (count &&
      !g_ascii_string_to_unsigned(count, 10, FEWEST_EVENTS, SEGMENT_MOST_EVENTS, NULL, NULL))
    die(STATUS_USAGE, "'%s' is no number of events; give --trace-events from %d to %d", count,
        FEWEST_EVENTS, SEGMENT_MOST_EVENTS);
  if (count || option_is_given(arguments, &trace_option))
    g_setenv(SEGMENT_TRACE_VARIABLE, count ? count : USUAL_EVENTS, TRUE);
  else
    g_unsetenv(SEGMENT_TRACE_VARIABLE);
}
