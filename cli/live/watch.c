/* Keeps a few readings of the segments, and merges what has happened since one of them. */
#include "cli/live/watch.h"

#include "cli/live/targets.h"
#include "instrumenter/wrapper/system/proc.h"
#include "nvmodel/profile/profile.h"
#include "nvmodel/segments/reading.h"
#include "nvmodel/segments/settings.h"

#include <math.h>
#include <signal.h>
#include <sys/stat.h>

enum {
  READINGS_IN_A_WINDOW = 8, /* at most, since each is as large as the segments */
  REST_PER_WORK = 7,        /* so that watching takes an eighth of one processor at most */
};
static const double first_window_seconds = 0.3, poll_seconds = 0.25;

static double seconds_since(uint64_t time) {
  return (double)g_get_monotonic_time() / 1e6 - (double)time / 1e9;
}

static void rest(const struct watch *watch, double seconds) {
  uint64_t start = proc_clock();
  for (double left; (left = seconds - seconds_since(start)) > 0 && running_is_going(watch->run);)
    g_usleep((gulong)(1e6 * fmin(left, poll_seconds)));
}

static void take_reading(struct watch *watch) {
  const struct reading *latest = g_queue_peek_tail(&watch->readings);
  if (latest && seconds_since(latest->time) < watch->window_seconds / READINGS_IN_A_WINDOW) return;
  g_queue_push_tail(&watch->readings, reading_take(watch->run->segment_folder));
}

static double misfit(const struct watch *watch, uint64_t start) {
  return fabs(seconds_since(start) - watch->window_seconds);
}

/* The one that is nearest to a window old. NULL is the start of the run. */
static const struct reading *window_start(struct watch *watch) {
  GQueue *readings = &watch->readings;
  const struct reading *oldest, *next;
  while ((oldest = g_queue_peek_head(readings)) && (next = g_queue_peek_nth(readings, 1)) &&
         misfit(watch, next->time) < misfit(watch, oldest->time))
    reading_free(g_queue_pop_head(readings));
  bool is_young = seconds_since(watch->run->facts.start_time) <= watch->window_seconds;
  return is_young ? NULL : oldest;
}

void watch_fill_window(struct watch *watch) {
  double age = seconds_since(watch->run->facts.start_time);
  take_reading(watch);
  double wanted = fmin(watch->interval_seconds, watch->window_seconds / 2);
  rest(watch, age < 0.9 * watch->window_seconds ? wanted - age : watch->window_seconds);
}

static bool load(struct top_frame *frame, const char *path, char **error) {
  sqlite3 *profile = profile_open(path, error);
  bool is_loaded = profile && top_frame_load(frame, profile, error);
  sqlite3_close(profile);
  return is_loaded;
}

static struct top_frame *new_frame(const struct running *run) {
  struct top_frame frame = {.pid = run->pid,
                            .elapsed_seconds = seconds_since(run->facts.start_time)};
  return g_memdup2(&frame, sizeof frame);
}

/* One that is older than the run is an earlier run's. File times lag by a tick. */
static bool has_written_profile(const struct running *run) {
  struct stat status;
  double start = (double)g_get_real_time() / 1e6 - seconds_since(run->facts.start_time);
  return stat(run->profile, &status) == 0 &&
         (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9 > start - 0.01;
}

static struct top_frame *last_frame(const struct running *run) {
  struct top_frame *frame = new_frame(run);
  g_autofree char *error = NULL;
  if (has_written_profile(run) && load(frame, run->profile, &error)) {
    frame->elapsed_seconds = fmax(rows_number(frame->run, 0, "seconds"), 0);
    frame->ending = g_strdup_printf("the run has ended (%s); its profile is %s",
                                    rows_text(frame->run, 0, "ending"), run->profile);
  } else {
    frame->ending = g_strdup_printf("the run has ended without a profile; 'parlance merge' makes "
                                    "one from what it left in %s",
                                    run->segment_folder);
  }
  return frame;
}

/* All processes get the same orders, so the first speaks for them. */
static char *describe_steering(const struct running *run) {
  g_autoptr(GPtrArray) targets = targets_read(run->segment_folder);
  if (!targets->len) return NULL;
  const struct segment_steering *state = targets_state(targets->pdata[0]);
  g_autofree char *level = setting_of_level(state->level, state->focus);
  GString *words = g_string_new(level);
  if (state->level == LEVEL_FULL) g_string_append(words, " detail");
  if (*state->phase) g_string_append_printf(words, "; phase %s", state->phase);
  if (state->schedule_serial) {
    g_autofree char *schedule = setting_of_schedule(state->schedule, state->chunk);
    g_string_append_printf(words, "; schedule %s", schedule);
  }
  if (state->threads_serial) g_string_append_printf(words, "; teams of %u", state->threads);
  return g_string_free(words, FALSE);
}

struct top_frame *watch_take_frame(struct watch *watch) {
  struct running window = *watch->run;
  window.facts.since = window_start(watch);
  if (window.facts.since) window.facts.start_time = window.facts.since->time;
  take_reading(watch);
  struct top_frame *frame = new_frame(watch->run);
  frame->steering = describe_steering(watch->run);
  g_autofree char *error = NULL;
  if (!running_merge(&window, watch->snapshot, &error) || !load(frame, watch->snapshot, &error))
    frame->ending = g_strdup_printf("cannot follow the run, which goes on: %s", error);
  if (running_is_going(watch->run)) return frame;
  top_frame_free(frame);
  return last_frame(watch->run);
}

static void *follow(void *argument) {
  struct watch *watch = argument;
  take_reading(watch);
  rest(watch, first_window_seconds);
  for (;;) {
    uint64_t start = proc_clock();
    struct top_frame *frame = watch_take_frame(watch);
    bool is_last = frame->ending != NULL;
    g_async_queue_push(watch->frames, frame);
    if (is_last) return NULL;
    double work = seconds_since(start);
    rest(watch, fmax(watch->interval_seconds - work, REST_PER_WORK * work));
  }
}

/* Signals must interrupt the thread that waits for keys. */
void watch_in_background(struct watch *watch) {
  watch->frames = g_async_queue_new();
  sigset_t all, usual;
  sigfillset(&all);
  sigdelset(&all, SIGSEGV);
  sigdelset(&all, SIGVTALRM); /* the merge's watchdog */
  pthread_sigmask(SIG_BLOCK, &all, &usual);
  g_thread_unref(g_thread_new("watch", follow, watch));
  pthread_sigmask(SIG_SETMASK, &usual, NULL);
}
