/* `parlance attach`: profiles processes that are running already. */
#include "cli/launch/attachment.h"
#include "cli/launch/perf_options.h"
#include "cli/live/running.h"
#include "cli/profiles/output.h"
#include "cli/system/launcher.h"
#include "cli/usage/message.h"
#include "instrumenter/wrapper/system/proc.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/profile/profile.h"

#include <string.h>

enum { LONGEST_SECONDS = 30 * 24 * 3600 };
static const double shortest_seconds = 0.01;

static const struct command_option output_option =
    PROFILE_OUTPUT("the profile to write (default: PROGRAM" PROFILE_SUFFIX ")");
static const struct command_option for_option = {
    .name = "for", .value = "SECONDS", .help = "how long (default: until Ctrl-C, or its end)"};

static double seconds_of(const char *text) {
  double share = 0;
  if (text && (!options_read_share(text, LONGEST_SECONDS, &share) ||
               g_ascii_strtod(text, NULL) < shortest_seconds))
    die(STATUS_USAGE, "'%s' is no time; give seconds from %g to %d, as in --for 10", text,
        shortest_seconds, LONGEST_SECONDS);
  return share * LONGEST_SECONDS;
}

/* A thread's id stands for its process. */
static int process_of(const char *word) {
  int id = running_parse_pid(word);
  if (!id) die(STATUS_USAGE, "'%s' is no PID; give a process's number, as 'pgrep NAME' does", word);
  g_autofree char *status = proc_read(id, "status", NULL);
  const char *line = status ? strstr(status, "\nTgid:") : NULL;
  if (!line) die(STATUS_FAILED, "there is no process %d; give the PID of one that is running", id);
  if (!proc_is_ours(id))
    die(STATUS_FAILED,
        "process %d is not yours: it belongs to another user, or has changed its user or called "
        "prctl(PR_SET_DUMPABLE); start it yourself with 'parlance run'",
        id);
  g_autofree char *program = proc_read(id, "cmdline", NULL);
  if (program && launcher_is_one(program))
    die(STATUS_FAILED, "process %d only starts an MPI job; give its ranks, as in $(pgrep PROGRAM)",
        id);
  return (int)g_ascii_strtoll(strchr(line, ':') + 1, NULL, 10);
}

static void add_once(GArray *pids, int pid) {
  FOR_EACH(const int, known, pids) {
    if (*known == pid) return;
  }
  g_array_append_val(pids, pid);
}

static int attach(const struct arguments *arguments) {
  g_autoptr(GArray) pids = g_array_new(FALSE, FALSE, sizeof(int));
  struct attachment_plan plan = {pids, seconds_of(option_text(arguments, &for_option)),
                                 option_text(arguments, &output_option),
                                 option_text(arguments, &label_option)};
  for (char **word = arguments->operands; *word; word++) add_once(pids, process_of(*word));
  perf_options_export(arguments);
  return attachment_run(&plan);
}

const struct command attach_command = {
    .name = "attach",
    .summary = "profile processes that are running already",
    .synopsis = "PID... [OPTIONS]",
    .description = "They are not stopped, and go on as they were however this command ends. "
                   "Arrays get their names from the debug information, so build with -g.",
    .operands = OPERANDS_SEVERAL,
    .operand_meaning = "the PID of a process of yours",
    .options = OPTIONS(&for_option, &output_option, &label_option, &kernel_option, &event_option),
    .examples =
        DEFINITIONS({"parlance attach 4242 --for 10", "see what a slow job is doing now"},
                    {"parlance attach $(pgrep solver) --for 10", "profile this host's ranks"}),
    .run = attach,
};
