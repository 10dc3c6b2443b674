/* Child processes and signals. Signals are blocked and waited for, so there are no handlers and
 * the wrapper always gets to remove its temporary files. */
#include "instrumenter/wrapper/system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNAL_BASE = 128 };

static sigset_t held_signals;
static sigset_t original_mask;
static int ending_signal;
static pid_t command_pid;
static int command_status;

void process_hold_signals(void) {
  static const int ending[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  sigemptyset(&held_signals);
  for (size_t i = 0; i < G_N_ELEMENTS(ending); i++) {
    struct sigaction action;
    if (sigaction(ending[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&held_signals, ending[i]);
  }
  (void)signal(SIGCHLD, SIG_DFL);
  sigaddset(&held_signals, SIGCHLD);
  /* Under `ulimit -f`, a write of ours must fail rather than end the build. */
  sigaddset(&held_signals, SIGXFSZ);
  sigprocmask(SIG_BLOCK, &held_signals, &original_mask);
}

int process_exec(char *const *words) {
  execvp(words[0], words);
  int error = errno;
  (void)fprintf(stderr, "parlance: cannot run %s: %s; check its name and PATH\n", words[0],
                error == ENOENT ? "command not found" : strerror(error));
  return error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

static void redirect(int stream, const char *path) {
  int flags = stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC;
  int file = open(path ? path : "/dev/null", flags, 0600);
  if (file < 0 || dup2(file, stream) < 0) _exit(STATUS_CANNOT_RUN);
  if (file != stream) close(file);
}

static pid_t fork_with_original_signals(void) {
  pid_t pid = fork();
  if (pid == 0) sigprocmask(SIG_SETMASK, &original_mask, NULL);
  return pid;
}

bool process_start_command(char *const *words, const char *input) {
  pid_t pid = fork_with_original_signals();
  if (pid == 0) {
    if (input) redirect(STDIN_FILENO, input);
    _exit(process_exec(words));
  }
  command_pid = MAX(pid, 0);
  return pid > 0;
}

/* Waits for a child to change or a signal to come, but no longer than a second. */
static void await_event(void) {
  int number = sigtimedwait(&held_signals, NULL, &(struct timespec){.tv_sec = 1});
  if (number > 0 && number != SIGCHLD && number != SIGXFSZ) {
    ending_signal = number;
    if (command_pid) kill(command_pid, number);
  }
  if (command_pid && waitpid(command_pid, &command_status, WNOHANG) != 0) command_pid = 0;
}

bool process_is_abandoned(void) { return ending_signal || command_status; }

bool process_finish_command(void) {
  while (command_pid) await_event();
  return !process_is_abandoned();
}

/* A step has a process group of its own, so that stopping a driver stops its compiler too. */
static _Noreturn void become_step(const struct step *step) {
  static const char *const side_outputs[] = {"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES",
                                             "CC_PRINT_OPTIONS",    "CC_PRINT_HEADERS",
                                             "CC_PRINT_PROC_STAT",  "CC_LOG_DIAGNOSTICS"};
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  redirect(STDIN_FILENO, step->input);
  redirect(STDOUT_FILENO, step->output);
  redirect(STDERR_FILENO, step->errors);
  for (size_t i = 0; i < G_N_ELEMENTS(side_outputs); i++) g_unsetenv(side_outputs[i]);
  g_setenv("LC_ALL", "C", TRUE);
  g_setenv("CCACHE_DISABLE", "1", TRUE);
  g_setenv("TMPDIR", step->temporary_folder, TRUE);
  _exit(process_exec(step->words));
}

static int stop_step(pid_t pid, int outcome) {
  kill(-pid, SIGKILL);
  waitpid(pid, NULL, 0);
  return outcome;
}

int process_run_step(const struct step *step) {
  if (process_is_abandoned()) return STEP_NOT_RUN;
  gint64 start = g_get_monotonic_time();
  pid_t pid = fork_with_original_signals();
  if (pid < 0) return STEP_NOT_RUN;
  if (pid == 0) become_step(step);
  setpgid(pid, pid);
  for (;;) {
    await_event();
    int status = STEP_NOT_RUN;
    if (waitpid(pid, &status, WNOHANG) != 0) return status;
    if (process_is_abandoned()) return stop_step(pid, STEP_NOT_RUN);
    double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    if (step->time_limit > 0 && seconds > step->time_limit) return stop_step(pid, STEP_TIMED_OUT);
  }
}

_Noreturn void process_end_as(int wait_status) {
  if (!WIFSIGNALED(wait_status)) exit(WEXITSTATUS(wait_status));
  int number = WTERMSIG(wait_status);
  (void)fflush(NULL);
  prctl(PR_SET_DUMPABLE, 0); /* Our core would overwrite the child's. */
  (void)signal(number, SIG_DFL);
  sigset_t fatal;
  sigemptyset(&fatal);
  sigaddset(&fatal, number);
  sigprocmask(SIG_UNBLOCK, &fatal, NULL);
  (void)raise(number);
  _exit(STATUS_SIGNAL_BASE + number);
}

int process_exit_status(void) {
  if (WIFSIGNALED(command_status)) process_end_as(command_status);
  if (ending_signal) process_end_as(W_EXITCODE(0, ending_signal));
  return WEXITSTATUS(command_status);
}
