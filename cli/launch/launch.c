/* Prepares the segments' folder, runs the command, and merges what it leaves, alone or as a rank.
 */
#include "cli/launch/launch.h"

#include "cli/launch/child.h"
#include "cli/launch/job.h"
#include "cli/launch/preload.h"
#include "cli/launch/searcher.h"
#include "cli/launch/shell_line.h"
#include "cli/live/leftovers.h"
#include "cli/live/running.h"
#include "cli/profiles/output.h"
#include "cli/profiles/places.h"
#include "cli/profiles/segments.h"
#include "cli/steering/control_file.h"
#include "cli/system/launcher.h"
#include "cli/usage/message.h"
#include "format/settings.h"
#include "instrumenter/wrapper/system/proc.h"
#include "instrumenter/wrapper/system/process.h"
#include "nvmodel/model/count_scales.h"
#include "nvmodel/profile/profile.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct run {
  char **command;
  struct output output;
  const char *kept_folder; /* where the user wants the segments, or NULL */
  struct job job;          /* of size zero unless a launcher started us as one of its ranks */
  char *segment_folder;
  struct run_facts facts;
  bool searches;
  const struct breakpoint *breakpoint;
  uint64_t launch_time;
  int wait_status;
};

/* Of the tasks of `srun --pty`, only the first has the terminal at which commands are typed. */
static bool may_be_alone(const struct run *run) { return run->job.has_terminal && !run->job.rank; }

/* Nobody asked for this folder, so its being read-only or full must not stop the command. */
static char *default_output(const struct run *run) {
  g_autofree char *program = g_path_get_basename(launcher_program(run->command));
  g_autofree char *name = g_strconcat(program, PROFILE_SUFFIX, NULL);
  bool moves = (!run->job.size || may_be_alone(run)) && !places_is_usable(".") &&
               places_is_usable(g_get_tmp_dir());
  g_autofree char *folder = moves ? g_dir_make_tmp("parlance-XXXXXX", NULL) : NULL;
  if (!folder) return g_steal_pointer(&name);
  say("this folder is %s, so the profile goes to '%s'; choose a place with -o",
      access(".", W_OK) ? "read-only" : "full", folder);
  return g_build_filename(folder, name, NULL);
}

/* What an earlier run was told, in a folder that is used again. */
static void forget_steering(const char *folder) {
  g_autofree char *scales = g_build_filename(folder, COUNT_SCALES_FILE, NULL);
  g_autofree char *orders = g_build_filename(folder, CONTROL_FILE, NULL);
  unlink(scales);
  unlink(orders);
}

/* Ranks share the folder, and so cannot ask that it be empty. */
static char *make_kept_folder(const struct run *run) {
  const char *path = run->kept_folder;
  if (g_mkdir_with_parents(path, 0700) || access(path, W_OK))
    die(STATUS_FAILED, "cannot keep segments in '%s': %s; name another folder", path,
        strerror(errno));
  if (!run->job.size && segments_exist(path))
    die(STATUS_FAILED, "'%s' holds the segments of another run; name an empty folder", path);
  if (!run->job.size) forget_steering(path);
  return realpath(path, NULL);
}

static void make_segment_folder(struct run *run) {
  g_autofree char *place = run->kept_folder ? make_kept_folder(run) : places_choose(run->command);
  const char *parent = place ? place : run->output.folder;
  int error = 0;
  if (run->job.size) {
    error = job_join(&run->job, parent, run->output.folder);
    run->segment_folder = run->job.folder;
  } else {
    run->segment_folder = run->kept_folder ? g_strdup(parent) : segments_make_folder(parent);
    if (!run->segment_folder) error = errno;
  }
  if (error)
    die(STATUS_FAILED, "cannot keep segments in '%s': %s; name a folder with --keep-segments",
        parent, strerror(error));
}

static void discard_segments(const struct run *run) {
  running_withdraw();
  if (!run->kept_folder) segments_remove_folder(run->segment_folder);
}

static void start_at(const struct run *run, enum control_level level) {
  if (control_file_begin(run->segment_folder, level)) return;
  int error = errno;
  discard_segments(run);
  die(STATUS_FAILED, "cannot start %s: %s; make room for '%s'",
      level == LEVEL_PAUSED ? "paused" : "the search", strerror(error), run->segment_folder);
}

static _Noreturn void die_unstarted(const char *program, int error) {
  if (error != ENOENT)
    die(STATUS_NOT_EXECUTABLE, "cannot run '%s': %s; name an executable file", program,
        strerror(error));
  bool is_here = g_file_test(program, G_FILE_TEST_IS_REGULAR);
  if (is_here && !strchr(program, '/'))
    die(STATUS_NOT_FOUND, "'%s' is not on PATH; write './%s'", program, program);
  if (is_here)
    die(STATUS_NOT_FOUND, "cannot run '%s': its interpreter is missing; install it", program);
  die(STATUS_NOT_FOUND, "cannot run '%s': command not found; check its name and path", program);
}

/* Any rank of a job may be the one that merges. */
static char **export_for_other_hosts(const struct run *run, char **environment) {
  environment = g_environ_unsetenv(environment, SEGMENT_FALLBACK_VARIABLE);
  if (run->job.size) return g_environ_unsetenv(environment, SEGMENT_HOST_VARIABLE);
  g_autofree char *fallback =
      run->kept_folder ? NULL : segments_name_fallback(run->segment_folder, run->output.folder);
  if (fallback)
    environment = g_environ_setenv(environment, SEGMENT_FALLBACK_VARIABLE, fallback, TRUE);
  return g_environ_setenv(environment, SEGMENT_HOST_VARIABLE, g_get_host_name(), TRUE);
}

static char **export_budget(const struct run_facts *facts, char **environment) {
  char share[G_ASCII_DTOSTR_BUF_SIZE];
  size_t length = strlen(g_ascii_formatd(share, sizeof share, "%.8f", facts->budget));
  while (share[length - 1] == '0' && share[length - 2] != '.') share[--length] = '\0';
  environment = g_environ_setenv(environment, SEGMENT_BUDGET_VARIABLE, share, TRUE);
  return facts->is_exact ? g_environ_setenv(environment, SEGMENT_EXACT_VARIABLE, "1", TRUE)
                         : g_environ_unsetenv(environment, SEGMENT_EXACT_VARIABLE);
}

static void execute(struct run *run, const char *runtime) {
  struct preload preload;
  int error = preload_open(&preload, runtime, run->segment_folder);
  if (error) {
    discard_segments(run);
    die(STATUS_FAILED, "cannot link to the runtime: %s; install Parlance at a path without spaces",
        strerror(error));
  }
  g_auto(GStrv) environment = preload_environment(&preload, run->segment_folder);
  environment = export_for_other_hosts(run, environment);
  environment = export_budget(&run->facts, environment);
  environment = launcher_forward(run->command, environment, run->segment_folder);
  run->facts.start_time = proc_clock();
  run->facts.setup_time = run->facts.start_time - run->launch_time;
  running_announce(run->segment_folder, run->output.target, &run->facts);
  struct companion searcher = {0};
  if (run->searches && (!run->job.size || job_is_first_to(&run->job, "search")))
    searcher_start(&searcher, run->segment_folder, &run->facts);
  struct companion watcher = {0};
  if (run->breakpoint && (!run->job.size || job_is_first_to(&run->job, "watch"))) {
    struct running own = {getpid(), run->segment_folder, run->output.target, NULL, run->facts};
    own.facts.is_running = true;
    breakpoint_start(&watcher, run->breakpoint, &own);
  }
  /* A launcher that kills a rank means its program, which would wait for the others for ever. */
  error =
      child_run(run->command, environment, run->job.size && !may_be_alone(run), &run->wait_status);
  run->facts.end_time = proc_clock();
  companion_finish(&searcher);
  companion_finish(&watcher);
  preload_close(&preload);
  if (error) {
    discard_segments(run);
    die_unstarted(run->command[0], error);
  }
  run->facts.exit_status = WIFEXITED(run->wait_status) ? WEXITSTATUS(run->wait_status) : 0;
  run->facts.signal = WIFSIGNALED(run->wait_status) ? WTERMSIG(run->wait_status) : 0;
}

static void say_how_to_merge(const struct run *run, const char *cause) {
  g_autofree char *output = shell_word(run->output.name);
  g_autofree char *folder = shell_word(run->segment_folder);
  say("%s, run 'parlance merge -o %s %s'", cause, output, folder);
}

static void say_unwritten(const struct run *run, const char *error) {
  g_autofree char *cause =
      g_strdup_printf("%s; the measurements are kept in '%s'; with room, or another -o", error,
                      run->segment_folder);
  say_how_to_merge(run, cause);
}

static void mention_leftovers(const struct run *run) {
  g_autofree char *folder = g_path_get_dirname(run->output.name);
  g_autofree char *advice = leftovers_advice(folder, false);
  if (advice) say("%s", advice);
}

static bool write_profile(struct run *run, bool is_whole) {
  g_autofree char *error = NULL;
  run->output.is_partial = !is_whole;
  run->facts.ran_here = true;
  if (output_write(&run->output, run->segment_folder, &run->facts, &error)) {
    /* First, so that a run that is killed from here on does not seem to need a merge. */
    if (is_whole) discard_segments(run);
    output_summarize(&run->output);
    mention_leftovers(run);
  } else if (run->job.size || segments_exist(run->segment_folder)) {
    if (!run->kept_folder) running_abandon();
    say_unwritten(run, error);
  } else {
    say("%s; nothing was recorded, so make room and repeat the run", error);
    discard_segments(run);
  }
  return !error;
}

/* The profile's folder is the one that all hosts must have. */
static void move_for_other_hosts(struct run *run) {
  running_withdraw();
  int error = job_move(&run->job, run->output.folder);
  if (error) say("cannot leave segments in '%s': %s", run->output.folder, strerror(error));
  run->segment_folder = run->job.folder;
}

static bool merge_as_rank(struct run *run, bool is_last_here) {
  enum job_duty duty = job_take_duty(&run->job, run->wait_status != 0, is_last_here);
  if (duty == JOB_NO_DUTY) return true;
  if (duty == JOB_MERGE_PART) run->facts.end_time = proc_clock();
  job_read_ending(&run->job, &run->facts);
  bool is_written = write_profile(run, duty == JOB_MERGE_WHOLE);
  if (is_written && duty == JOB_MERGE_PART)
    say_how_to_merge(run, is_last_here
                              ? "the job's other ranks are not in the profile; they join it "
                                "as they end, if they are profiled and share this folder; "
                                "or copy their segments into it, and then"
                              : "other ranks were still running; for their latest figures");
  job_end_duty(&run->job);
  return is_written;
}

/* A launcher kills the other ranks when one fails, so that one cannot leave the merge to them. Nor
 * can the last one here leave it to ranks that may never come. */
static bool end_as_rank(struct run *run) {
  if (run->wait_status)
    segments_flush(run->segment_folder, run->facts.start_time, run->facts.end_time);
  job_leave(&run->job, &run->facts);
  if (run->facts.signal && !may_be_alone(run) && job_is_first_to(&run->job, "advise"))
    say_how_to_merge(run, "a rank was lost; if no profile is written");
  unsigned present = job_take_short_duty(&run->job);
  if (!present) return merge_as_rank(run, false);
  bool lacks_ranks = segments_lack_ranks(run->segment_folder);
  if (present == 1 && may_be_alone(run) && !lacks_ranks) {
    bool is_written = write_profile(run, true);
    job_end_duty(&run->job);
    return is_written;
  }
  g_autofree char *parent = g_path_get_dirname(run->segment_folder);
  if (!run->kept_folder && !g_str_equal(parent, run->output.folder) &&
      (lacks_ranks || !run->job.has_one_host))
    move_for_other_hosts(run);
  else
    job_end_duty(&run->job);
  return merge_as_rank(run, true);
}

_Noreturn void launch(const struct launch_plan *plan) {
  struct run run = {.command = plan->command,
                    .kept_folder = plan->kept_folder,
                    .job = job_from_environment(),
                    .facts = plan->facts,
                    .searches = plan->searches,
                    .breakpoint = plan->breakpoint,
                    .launch_time = proc_clock()};
  /* A launcher starts a job of its own, whatever variables it inherits. */
  if (launcher_is_one(run.command[0])) run.job = (struct job){0};
  g_autofree char *name = plan->output ? g_strdup(plan->output) : default_output(&run);
  run.output = output_prepare(name);
  run.facts.command = shell_line(run.command);
  g_autofree char *runtime = preload_find_runtime();
  child_hold_signals();
  leftovers_sweep();
  make_segment_folder(&run);
  if (plan->starts_paused) start_at(&run, LEVEL_PAUSED);
  if (run.searches) start_at(&run, LEVEL_COARSE);
  execute(&run, runtime);
  bool is_written = run.job.size ? end_as_rank(&run) : write_profile(&run, true);
  running_withdraw();
  if (!is_written && run.wait_status == 0) exit(STATUS_FAILED);
  process_end_as(run.wait_status);
}
