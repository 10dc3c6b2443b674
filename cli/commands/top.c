/* `parlance top`: shows the last seconds of a run that is still going. */
#include "cli/live/snapshot_place.h"
#include "cli/live/watch.h"
#include "cli/usage/message.h"
#include "cli/usage/options.h"
#include "viewer/top/top_screen.h"

#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEY_WAIT_MILLISECONDS = 100, PLAIN_HEIGHT = 30, LONGEST_SECONDS = 3600 };
static const double default_window = 5, default_interval = 1, shortest_seconds = 0.1;

static const struct command_option window_option = {
    .name = "window", .value = "SECONDS", .help = "how far back to look (default: 5)"};
static const struct command_option interval_option = {
    .name = "interval", .value = "SECONDS", .help = "the least time between frames (default: 1)"};
static const struct command_option once_option = {
    .name = "once", .help = "print one frame as plain text, as without a terminal"};

static double seconds_of(const struct arguments *arguments, const struct command_option *option,
                         double fallback) {
  const char *text = option_text(arguments, option);
  double share;
  if (!text) return fallback;
  if (!options_read_share(text, LONGEST_SECONDS, &share) ||
      g_ascii_strtod(text, NULL) < shortest_seconds)
    die(STATUS_USAGE, "'%s' is no %s; give seconds from %g to %d, as in --%s %g", text,
        option->name, shortest_seconds, LONGEST_SECONDS, option->name, fallback);
  return share * LONGEST_SECONDS;
}

static int print_frame(struct watch *watch) {
  watch_fill_window(watch);
  struct top_frame *frame = watch_take_frame(watch);
  if (!frame->run) die(STATUS_FAILED, "%s", frame->ending);
  struct terminal terminal = terminal_for(stdout);
  terminal.colours = false;
  top_frame_write_header(&terminal, frame);
  putchar('\n');
  top_frame_write_pane(&terminal, frame, PANE_OVERVIEW, NULL, PLAIN_HEIGHT);
  top_frame_free(frame);
  return finish_output();
}

static volatile sig_atomic_t ending_signal;

static void end_soon(int number) { ending_signal = number; }

/* Not safe in a handler, but we are lost anyway, and the user's terminal need not be. */
static void end_now(int number) {
  top_screen_close();
  raise(number);
}

static void catch_signals(void) {
  static const int requests[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
  static const int faults[] = {SIGSEGV, SIGBUS, SIGABRT};
  for (size_t i = 0; i < G_N_ELEMENTS(requests); i++)
    sigaction(requests[i], &(struct sigaction){.sa_handler = end_soon}, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
    sigaction(faults[i], &(struct sigaction){.sa_handler = end_now, .sa_flags = SA_RESETHAND},
              NULL);
}

/* The other thread forks to merge, and its child must not inherit a library's lock that we hold. */
static GMutex drawing;

static void begin_drawing(void) { g_mutex_lock(&drawing); }
static void end_drawing(void) { g_mutex_unlock(&drawing); }

/* It leaves by _exit, since the other thread may be in the middle of a long merge. */
static _Noreturn void show_frames(struct watch *watch) {
  catch_signals();
  pthread_atfork(begin_drawing, end_drawing, end_drawing);
  struct top_frame *frame = g_new0(struct top_frame, 1);
  frame->pid = watch->run->pid;
  watch_in_background(watch);
  for (enum top_input input = INPUT_REDRAW; input != INPUT_QUIT && !ending_signal;
       input = top_screen_take_key(KEY_WAIT_MILLISECONDS)) {
    begin_drawing();
    for (struct top_frame *newer; (newer = g_async_queue_try_pop(watch->frames));
         input = INPUT_REDRAW) {
      top_frame_free(frame);
      frame = newer;
    }
    if (input == INPUT_REDRAW) top_screen_draw(frame);
    end_drawing();
  }
  top_screen_close();
  snapshot_place_remove();
  if (frame->ending) say("%s", frame->ending);
  if (ending_signal) {
    signal(ending_signal, SIG_DFL);
    raise(ending_signal);
  }
  _exit(frame->ending && !frame->run ? STATUS_FAILED : 0);
}

static int top(const struct arguments *arguments) {
  static struct watch watch;
  watch.window_seconds = seconds_of(arguments, &window_option, default_window);
  watch.interval_seconds = seconds_of(arguments, &interval_option, default_interval);
  watch.run = running_choose(arguments->profile);
  watch.snapshot = snapshot_place(watch.run);
  umask(0077);
  if (option_is_given(arguments, &once_option) || !top_screen_open()) return print_frame(&watch);
  show_frames(&watch);
}

const struct command top_command = {
    .name = "top",
    .summary = "watch the last seconds of a run that is still going",
    .synopsis = "[PID] [OPTIONS]",
    .description = "PID is that of 'parlance run' or of any process under it, and may be left out "
                   "if only one run is going. Press ? for the keys, and q to quit.",
    .operands = OPERANDS_PROFILE,
    .options = OPTIONS(&window_option, &interval_option, &once_option),
    .examples = DEFINITIONS({"parlance top", "watch the only run"},
                            {"parlance top 4711 --once --window 2", "print what two seconds cost"}),
    .run = top,
};
