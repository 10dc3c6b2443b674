/* `parlance run`: profiles a command and its children. */
#include "cli/launch/launch.h"
#include "cli/launch/perf_options.h"
#include "cli/profiles/output.h"
#include "cli/usage/message.h"
#include "cli/usage/options.h"
#include "format/settings.h"
#include "nvmodel/profile/profile.h"

#include <stdlib.h>
#include <string.h>

#define USUAL_EVENTS "200000"

enum { FEWEST_EVENTS = 100 };
static const double default_share = 0.03, least_share = 1e-6;

static const struct command_option output_option =
    PROFILE_OUTPUT("the profile to write (default: PROGRAM" PROFILE_SUFFIX ")");
static const struct command_option budget_option = {
    .name = "budget",
    .value = "PERCENT",
    .help = "the overhead to stay under, by estimating counts (default: 3)"};
static const struct command_option exact_option = {
    .name = "exact", .help = "estimate no count, whatever that costs"};
static const struct command_option paused_option = {
    .name = "paused", .help = "measure nothing until 'parlance steer PID resume'"};
static const struct command_option search_option = {
    .name = "search", .help = "start coarse, and count only where the diagnosis finds a reason"};
static const struct command_option trace_option = {
    .name = "trace", .help = "record events too, for an exact timeline and the critical path"};
static const struct command_option trace_events_option = {
    .name = "trace-events",
    .value = "COUNT",
    .help = "trace, and keep this many events for each process (default: " USUAL_EVENTS ")"};
static const struct command_option when_option = {
    .name = "when",
    .value = "CONDITION",
    .help = "act once 'QUESTION > VALUE' holds, with a question as for 'parlance ask'"};
static const struct command_option keep_option = {
    .name = "keep-segments",
    .value = "FOLDER",
    .kind = VALUE_FOLDER,
    .help = "leave each process's measurements there, for 'parlance merge'"};

static bool read_share(const char *text, double whole, double *share) {
  return options_read_share(text, whole, share) && *share >= least_share;
}

/* Users give the budget in percent, and the runtime takes it as a share. What the options leave
 * open comes from our own environment, or else is the default. */
static void settle_budget(struct run_facts *facts, const char *percent) {
  const char *inherited = getenv(SEGMENT_BUDGET_VARIABLE);
  const char *exact = getenv(SEGMENT_EXACT_VARIABLE);
  facts->is_exact |= exact && *exact && strcmp(exact, "0") != 0;
  facts->budget = default_share;
  if (percent && !read_share(percent, 100, &facts->budget))
    die(STATUS_USAGE,
        "'%s' is no budget; give a percentage above 0 and up to 100, as in --budget 3", percent);
  if (!percent && inherited && *inherited && !read_share(inherited, 1, &facts->budget))
    die(STATUS_USAGE,
        SEGMENT_BUDGET_VARIABLE
        " is '%s'; unset it, or give a share above 0 and up to 1, such as 0.03",
        inherited);
}

/* The command inherits the variable that the runtime reads. */
static void settle_tracing(const struct arguments *arguments) {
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

static int run(const struct arguments *arguments) {
  struct launch_plan plan = {.command = arguments->operands,
                             .output = option_text(arguments, &output_option),
                             .kept_folder = option_text(arguments, &keep_option),
                             .facts.label = option_text(arguments, &label_option),
                             .facts.is_exact = option_is_given(arguments, &exact_option),
                             .starts_paused = option_is_given(arguments, &paused_option),
                             .searches = option_is_given(arguments, &search_option)};
  if (plan.searches && (plan.facts.is_exact || plan.starts_paused))
    die(STATUS_USAGE, "--search chooses what to count, and when; leave out %s",
        plan.facts.is_exact ? "--exact" : "--paused");
  settle_budget(&plan.facts, option_text(arguments, &budget_option));
  settle_tracing(arguments);
  perf_options_export(arguments);
  const char *condition = option_text(arguments, &when_option);
  const char *events = option_text(arguments, &event_option);
  struct breakpoint breakpoint = {.action = option_text(arguments, &then_option)};
  if (breakpoint.action && !condition) die(STATUS_USAGE, "--then needs a condition; add --when");
  if (condition) breakpoint.condition = condition_read(condition, events ? events : "");
  if (condition) plan.breakpoint = &breakpoint;
  launch(&plan);
}

const struct command run_command = {
    .name = "run",
    .summary = "profile a command and its children",
    .synopsis = "[OPTIONS] [--] COMMAND...",
    .description = "The command keeps its input, output and exit status. A summary goes to "
                   "standard error. Both 'parlance run mpirun ... PROGRAM' and 'mpirun ... "
                   "parlance run PROGRAM' give one profile.",
    .operands = OPERANDS_COMMAND,
    .options = OPTIONS(&output_option, &label_option, &budget_option, &exact_option, &paused_option,
                       &search_option, &trace_option, &trace_events_option, &kernel_option,
                       &event_option, &when_option, &then_option, &keep_option),
    .examples = DEFINITIONS(
        {"parlance run ./solver input.dat", "write solver.parlance"},
        {"parlance run -o job.parlance mpirun -n 4 ./solver", "profile all ranks of an MPI job"},
        {"parlance run --when 'page_faults of flux > 1000' --then stop ./solver",
         "halt there for gdb"}),
    .run = run,
};
