/* `parlance steer`: changes a running program, or how it is measured. */
#include "cli/breakpoints/breakpoint.h"
#include "cli/live/running.h"
#include "cli/live/snapshot_place.h"
#include "cli/live/targets.h"
#include "cli/steering/control.h"
#include "cli/steering/steer_status.h"
#include "cli/usage/message.h"
#include "cli/usage/options.h"
#include "nvmodel/profile/profile.h"
#include "viewer/data/json.h"
#include "viewer/reports/report.h"
#include "viewer/text/text.h"

#define SEE_HELP "; see 'parlance steer --help'"

enum { DEFAULT_PATIENCE = 2000, LONGEST_WAIT = 86400, STARTING_NAPS = 100, NAP = 10000 };

static const struct command_option output_option = PROFILE_OUTPUT(
    "the snapshot to write (default: beside the profile, as NAME.snapshot-N" PROFILE_SUFFIX ")");
static const struct command_option add_option = {.name = "add",
                                                 .help = "keep the earlier focus too"};
static const struct command_option force_option = {
    .name = "force", .help = "allow more threads than the program chose, which may crash it"};
static const struct command_option wait_option = {
    .name = "wait",
    .value = "SECONDS",
    .help = "how long to wait for the change to take effect (default: 2)"};
static const struct command_option answer_format_option = {
    .name = "format",
    .value = "FORMAT",
    .kind = VALUE_CHOICE,
    .choices = CHOICES([FORMAT_TEXT] = "text", [FORMAT_JSON] = "json"),
    .help = "how to answer"};

enum action_kind {
  PAUSE,
  RESUME,
  FOCUS,
  PHASE,
  SCHEDULE,
  THREADS,
  SET,
  IO,
  WHEN,
  SNAPSHOT,
  STATUS
};

struct action {
  enum action_kind kind;
  const char *name, *operands;
  unsigned operand_count;
  const struct command_option *option; /* that only this action takes */
  const char *moment;                  /* at which a pending change takes effect */
};

static void status(const struct running *run, bool wants_json) {
  g_autoptr(GPtrArray) targets = targets_read(run->segment_folder);
  (wants_json ? steer_status_write_json : steer_status_write_text)(targets);
}

static void answer_in_json(const char *key, const char *text) {
  json_begin(stdout, NULL);
  json_add_text(stdout, key, text);
  json_end(stdout);
}

static void snapshot(const struct running *run, const char *given, bool wants_json) {
  g_autofree char *name = snapshot_keep(run, given);
  if (wants_json) {
    answer_in_json("snapshot", name);
    return;
  }
  g_autofree char *printable = text_printable(name);
  printf("wrote %s\n", printable);
}

#define WHEN_RUNNING "when the program next computes"
#define AT_REGION "at the initial thread's next outermost parallel region"

static const struct action actions[] = {
    {PAUSE, "pause", "nothing", 0, NULL, WHEN_RUNNING},
    {RESUME, "resume", "nothing", 0, NULL, WHEN_RUNNING},
    {FOCUS, "focus", "an array, a function, 'all' or 'none'", 1, &add_option, WHEN_RUNNING},
    {PHASE, "phase", "a name", 1, NULL, WHEN_RUNNING},
    {SCHEDULE, "schedule", "KIND[,CHUNK]", 1, NULL, AT_REGION},
    {THREADS, "threads", "a number", 1, &force_option, AT_REGION},
    {SET, "set", "a name and a value", 2, NULL, "at the program's next steering point"},
    {IO, "io", "a file and advice, such as willneed", 2, NULL, WHEN_RUNNING},
    {WHEN, "when", "one condition in quotes, such as 'seconds of flux > 2'", 1, &then_option, NULL},
    {SNAPSHOT, "snapshot", "nothing but -o FILE", 0, &output_option, NULL},
    {STATUS, "status", "nothing", 0, NULL, NULL},
};

static void check_options(const struct arguments *arguments, const struct action *chosen) {
  for (const struct action *action = actions; action < actions + G_N_ELEMENTS(actions); action++)
    if (action != chosen && action->option && option_is_given(arguments, action->option))
      die(STATUS_USAGE, "--%s goes with '%s', not '%s'" SEE_HELP, action->option->name,
          action->name, chosen->name);
}

static const struct action *choose_action(const struct arguments *arguments) {
  char **words = arguments->operands + 1;
  if (!*words) die(STATUS_USAGE, "steer needs a PID and then an action, such as 'status'" SEE_HELP);
  for (const struct action *action = actions; action < actions + G_N_ELEMENTS(actions); action++) {
    if (!g_str_equal(action->name, *words)) continue;
    if (g_strv_length(words + 1) != action->operand_count)
      die(STATUS_USAGE, "'%s' takes %s" SEE_HELP, action->name, action->operands);
    check_options(arguments, action);
    return action;
  }
  die(STATUS_USAGE, "there is no action '%s'" SEE_HELP, *words);
}

static int patience(const struct arguments *arguments) {
  const char *text = option_text(arguments, &wait_option);
  double share;
  if (!text) return DEFAULT_PATIENCE;
  if (!options_read_share(text, LONGEST_WAIT, &share))
    die(STATUS_USAGE, "--wait takes seconds from 0 to %d, not '%s'", LONGEST_WAIT, text);
  return (int)(share * LONGEST_WAIT * 1000);
}

/* A run announces itself just before its program starts. */
static void await_targets(const struct running *run) {
  for (int naps = 0; naps < STARTING_NAPS; naps++) {
    g_autoptr(GPtrArray) targets = targets_read(run->segment_folder);
    if (targets->len) return;
    g_usleep(NAP);
  }
  die(STATUS_FAILED,
      "no process of run %d can be steered: its program has ended, or is one that "
      "the runtime cannot join",
      run->pid);
}

static enum steer_outcome send_change(struct steering *steering, enum action_kind kind,
                                      const struct arguments *arguments) {
  char **words = arguments->operands + 2; /* after the PID and the action */
  switch (kind) {
  case PAUSE: return steer_level(steering, LEVEL_PAUSED);
  case RESUME: return steer_resume(steering);
  case FOCUS:
    if (g_str_equal(words[0], "all")) return steer_level(steering, LEVEL_FULL);
    if (g_str_equal(words[0], "none")) return steer_level(steering, LEVEL_COARSE);
    return steer_focus(steering, words[0], option_is_given(arguments, &add_option));
  case PHASE: return steer_phase(steering, g_str_equal(words[0], "none") ? NULL : words[0]);
  case SCHEDULE: return steer_schedule(steering, words[0]);
  case THREADS: return steer_threads(steering, words[0], option_is_given(arguments, &force_option));
  case SET: return steer_set(steering, words[0], words[1]);
  case IO: return steer_io(steering, words[0], words[1]);
  default: g_assert_not_reached();
  }
}

static void print_outcome(const struct running *run, const struct action *action,
                          enum steer_outcome outcome, bool wants_json) {
  if (wants_json)
    answer_in_json("outcome", outcome == STEER_PENDING ? "pending" : "in effect");
  else if (outcome == STEER_IN_EFFECT)
    puts("in effect");
  else if (running_is_going(run))
    printf("pending: it takes effect %s\n", action->moment);
  else
    puts("pending: the run ended before it answered");
}

static int steer(const struct arguments *arguments) {
  const struct action *action = choose_action(arguments);
  bool wants_json = option_choice(arguments, &answer_format_option) == FORMAT_JSON;
  struct steering steering = {.patience = patience(arguments)};
  g_autoptr(Running) run = running_choose(arguments->operands[0]);
  steering.folder = run->segment_folder;
  if (action->kind == STATUS) {
    status(run, wants_json);
  } else if (action->kind == SNAPSHOT) {
    snapshot(run, option_text(arguments, &output_option), wants_json);
  } else if (action->kind == WHEN) {
    struct breakpoint breakpoint = {condition_read(arguments->operands[2], NULL),
                                    option_text(arguments, &then_option)};
    if (!breakpoint_watch(&breakpoint, run)) return STATUS_FAILED;
  } else {
    await_targets(run);
    enum steer_outcome outcome = send_change(&steering, action->kind, arguments);
    if (outcome == STEER_REFUSED) die(STATUS_FAILED, "%s", steering.reason);
    print_outcome(run, action, outcome, wants_json);
  }
  return finish_output();
}

const struct command steer_command = {
    .name = "steer",
    .summary = "change a running program, or how it is measured",
    .synopsis = "PID ACTION [OPTIONS]",
    .description = "PID is that of 'parlance run', or of any process under it. A change goes to "
                   "every process of the run, and is recorded in the view 'changes'.",
    .operands = OPERANDS_SEVERAL,
    .operand_meaning = "a PID and an action",
    .terms = DEFINITIONS(
        {"status", "list the settings, and the program's parameters"},
        {"pause, resume", "stop measuring, and go on as before"},
        {"focus NAME", "count only for this array or function; or 'all', 'none'"},
        {"phase NAME", "start a phase in every thread; 'none' ends it"},
        {"snapshot", "write the profile so far"},
        {"schedule KIND[,CHUNK]", "set that of schedule(runtime) loops"},
        {"threads N", "set the size of OpenMP teams"},
        {"set NAME VALUE", "change a parameter exposed through parlance.h"},
        {"io FILE ADVICE", "tell the kernel: willneed, sequential, random, dontneed or normal"},
        {"when 'QUESTION > VALUE'", "wait until that holds, and then act"}),
    .options = OPTIONS(&output_option, &add_option, &force_option, &then_option, &wait_option,
                       &answer_format_option),
    .examples =
        DEFINITIONS({"parlance steer 4242 schedule dynamic,16", "balance a loop as it runs"},
                    {"parlance steer 4242 focus pressure", "count for one array only"}),
    .run = steer,
};
