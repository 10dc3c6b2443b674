/* Merges the run now and then, and at once when a thread asks at a page fault. */
#include "cli/breakpoints/breakpoint.h"

#include "cli/breakpoints/stopping.h"
#include "cli/live/snapshot_place.h"
#include "cli/live/targets.h"
#include "cli/steering/delivery.h"
#include "cli/usage/message.h"
#include "instrumenter/wrapper/system/proc.h"
#include "nvmodel/profile/profile.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

/* So that looking takes a tenth of one processor at most. */
enum { NAP_MILLISECONDS = 10, SHORTEST_REST = 100000000, REST_PER_WORK = 9 };

const struct command_option then_option = {
    .name = "then",
    .value = "ACTION",
    .choices = CHOICES("snapshot", "stop"),
    .help = "what to do then: snapshot (the default), stop for a debugger, or a shell command"};

struct watcher {
  const struct breakpoint *breakpoint;
  const struct running *run;
  bool is_companion; /* of the run, and so told by its standard input when that ends */
  struct outcome outcome;
  sqlite3 *snapshot;
};

static bool stops(const struct breakpoint *breakpoint) {
  return g_strcmp0(breakpoint->action, "stop") == 0;
}

static bool watches_faults(const struct breakpoint *breakpoint) {
  return stops(breakpoint) && breakpoint->condition.metric == &metrics[METRIC_page_faults];
}

static void watch_faults(const struct running *run, double limit) {
  deliver_without_waiting(run->segment_folder,
                          (struct control_order){.kind = ORDER_WATCH_FAULTS,
                                                 .value.integer = (int64_t)fmin(limit, 0x1p62)});
}

static bool look(struct watcher *watcher) {
  g_autofree char *error = NULL;
  const char *path = snapshot_place(watcher->run);
  sqlite3_close(watcher->snapshot);
  watcher->snapshot = running_merge(watcher->run, path, &error) ? profile_open(path, &error) : NULL;
  return watcher->snapshot &&
         condition_holds(&watcher->breakpoint->condition, watcher->snapshot, &watcher->outcome);
}

/* Zero if none is. */
static int process_that_asks(const struct watcher *watcher) {
  g_autoptr(GPtrArray) targets =
      watches_faults(watcher->breakpoint) ? targets_read(watcher->run->segment_folder) : NULL;
  for (unsigned i = 0; targets && i < targets->len; i++)
    if (targets_state(targets->pdata[i])->is_asking)
      return ((struct segment_file *)targets->pdata[i])->header.pid;
  return 0;
}

/* Without `while` or `by`, all of a context's faults count or none does, and those had been enough.
 */
static void let_go_on(const struct watcher *watcher, int pid) {
  const struct question *question = &watcher->breakpoint->condition.question;
  deliver_without_waiting(
      watcher->run->segment_folder,
      (struct control_order){.kind = ORDER_GO_ON,
                             .number = question->clause_count || !span_is_empty(question->by),
                             .value.integer = pid});
}

static bool goes_on_after_nap(const struct watcher *watcher) {
  struct pollfd lifeline = {.fd = watcher->is_companion ? STDIN_FILENO : -1, .events = POLLIN};
  return poll(&lifeline, 1, NAP_MILLISECONDS) <= 0 &&
         (watcher->is_companion || running_is_going(watcher->run));
}

/* False if the run ends first. */
static bool await_condition(struct watcher *watcher) {
  for (uint64_t due = proc_clock() + SHORTEST_REST; goes_on_after_nap(watcher);) {
    int asker = process_that_asks(watcher);
    uint64_t start = proc_clock();
    if (!asker && start < due) continue;
    if (look(watcher)) return true;
    if (asker) let_go_on(watcher, asker);
    due = proc_clock() + MAX(SHORTEST_REST, (proc_clock() - start) * REST_PER_WORK);
  }
  return false;
}

static void keep_snapshot(const struct running *run) {
  g_autofree char *name = snapshot_keep(run, NULL);
  say("wrote %s", name);
}

/* The program's output is not the command's to write to. */
static void run_command(const struct watcher *watcher) {
  char value[G_ASCII_DTOSTR_BUF_SIZE];
  g_autofree char *pid = g_strdup_printf("%d", watcher->run->pid);
  g_setenv("PARLANCE_PID", pid, TRUE);
  g_setenv("PARLANCE_VALUE", g_ascii_formatd(value, sizeof value, "%.15g", watcher->outcome.value),
           TRUE);
  g_setenv("PARLANCE_SNAPSHOT", snapshot_place(watcher->run), TRUE);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  const char *words[] = {"/bin/sh", "-c", watcher->breakpoint->action, NULL};
  g_autoptr(GError) error = NULL;
  int status;
  if (!g_spawn_sync(NULL, (char **)words, NULL, 0, NULL, NULL, NULL, NULL, &status, &error) ||
      !g_spawn_check_wait_status(status, &error))
    say("the command of --then failed: %s", error->message);
}

static void act(const struct watcher *watcher, bool has_ended) {
  const char *action = watcher->breakpoint->action;
  say("'%s' holds%s: it is %s", watcher->breakpoint->condition.text,
      has_ended ? " at the end of the run" : "", watcher->outcome.figure);
  if (stops(watcher->breakpoint)) {
    if (!has_ended) stop_run(watcher->run);
  } else if (!action || g_str_equal(action, "snapshot")) {
    keep_snapshot(watcher->run);
  } else {
    run_command(watcher);
  }
}

static bool watch(struct watcher *watcher) {
  bool holds = await_condition(watcher), has_ended = !holds;
  if (has_ended && watcher->is_companion) holds = look(watcher);
  const struct outcome *outcome = &watcher->outcome;
  const char *text = watcher->breakpoint->condition.text;
  if (holds)
    act(watcher, has_ended);
  else if (outcome->figure)
    say("'%s' never held: it came to %s", text, outcome->figure);
  else
    say("'%s' never held: %s", text, outcome->fault ? outcome->fault : "that was not measured");
  if (watches_faults(watcher->breakpoint) && !has_ended) watch_faults(watcher->run, -1);
  sqlite3_close(watcher->snapshot);
  g_free(outcome->figure);
  g_free(outcome->fault);
  return holds;
}

bool breakpoint_watch(const struct breakpoint *breakpoint, const struct running *run) {
  struct watcher watcher = {.breakpoint = breakpoint, .run = run};
  if (watches_faults(breakpoint) && !look(&watcher))
    watch_faults(run, breakpoint->condition.limit - fmax(watcher.outcome.value, 0));
  return watch(&watcher);
}

void breakpoint_start(struct companion *watcher, const struct breakpoint *breakpoint,
                      const struct running *run) {
  if (watches_faults(breakpoint)) watch_faults(run, breakpoint->condition.limit);
  if (companion_fork(watcher, COMPANION_SPEAKS) != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  watch(&(struct watcher){.breakpoint = breakpoint, .run = run, .is_companion = true});
  snapshot_place_remove();
  _exit(0);
}
