/* `parlance run`: profiles a command and its children. */
#include "cli/launch/budget.h"
#include "cli/launch/launch.h"
#include "cli/launch/tracing.h"
#include "cli/profiles/output.h"
#include "cli/usage/message.h"
#include "cli/usage/options.h"
#include "nvmodel/profile/profile.h"

static const struct command_option output_option =
    PROFILE_OUTPUT("the profile to write (default: PROGRAM" PROFILE_SUFFIX ")");
static const struct command_option budget_option = {
    .name = "budget",
    .value = "PERCENT",
    .help = "the overhead to stay under, by throttling probes (default: 3)"};
static const struct command_option exact_option = {
    .name = "exact", .help = "throttle no probe, whatever that costs"};
static const struct command_option paused_option = {
    .name = "paused", .help = "measure nothing until 'parlance steer PID resume'"};
static const struct command_option search_option = {
    .name = "search", .help = "start coarse, and count only where the diagnosis finds a reason"};
static const struct command_option keep_option = {
    .name = "keep-segments",
    .value = "FOLDER",
    .kind = VALUE_FOLDER,
    .help = "leave each process's measurements there, for 'parlance merge'"};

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
  budget_settle(&plan.facts, option_text(arguments, &budget_option));
  tracing_settle(arguments);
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
                       &search_option, &trace_option, &trace_events_option, &keep_option),
    .examples = DEFINITIONS(
        {"parlance run ./solver input.dat", "write solver.parlance"},
        {"parlance run -o job.parlance mpirun -n 4 ./solver", "profile all ranks of an MPI job"}),
    .run = run,
};
