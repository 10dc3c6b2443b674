/* Starts the profiled command, and relays signals to it. */
#include "cli/launch/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t held;
static sigset_t inherited_mask;
static struct sigaction inherited_sigchld;

void child_hold_signals(void) {
  static const int signals[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE, SIGXFSZ};
  sigemptyset(&held);
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) sigaddset(&held, signals[i]);
  sigprocmask(SIG_BLOCK, &held, &inherited_mask);
  /* Were SIGCHLD ignored, the kernel would discard the child's status. */
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inherited_sigchld);
}

bool child_await_signal(uint64_t nanoseconds) {
  struct timespec time = {(time_t)(nanoseconds / 1000000000), (long)(nanoseconds % 1000000000)};
  int number = sigtimedwait(&held, NULL, &time);
  return number > 0 && number != SIGCHLD && number != SIGPIPE;
}

static _Noreturn void become(char **argv, char **environment, bool shares_fate, int error_pipe) {
  if (shares_fate) prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigaction(SIGCHLD, &inherited_sigchld, NULL);
  sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
  execvpe(argv[0], argv, environment);
  int error = errno;
  _exit(write(error_pipe, &error, sizeof error) < 0 ? 126 : 127);
}

/* A terminal's keys reach the whole process group, and a second copy tells programs like mpirun to
 * skip their clean-up. */
static bool child_has_it(const siginfo_t *info, pid_t child) {
  if (info->si_code == SI_KERNEL) return info->si_signo == SIGINT || info->si_signo == SIGQUIT;
  return info->si_pid == child;
}

/* One that a breakpoint has stopped would never get the signal. */
static void wake_if_stopped(pid_t child) {
  siginfo_t state = {0};
  if (!waitid(P_PID, (id_t)child, &state, WSTOPPED | WNOHANG | WNOWAIT) && state.si_pid)
    kill(child, SIGCONT);
}

static int relay_until_end(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t info;
    if (sigwaitinfo(&held, &info) <= 0 || info.si_signo == SIGCHLD) continue;
    if (!child_has_it(&info, child)) kill(child, info.si_signo);
    if (info.si_signo == SIGINT || info.si_signo == SIGTERM) wake_if_stopped(child);
  }
  return status;
}

int child_run(char **argv, char **environment, bool shares_fate, int *wait_status) {
  int error_pipe[2];
  if (pipe2(error_pipe, O_CLOEXEC)) return errno;
  pid_t child = fork();
  if (child == 0) become(argv, environment, shares_fate, error_pipe[1]);
  int error = child < 0 ? errno : 0;
  close(error_pipe[1]);
  if (child > 0 && read(error_pipe[0], &error, sizeof error) != sizeof error) error = 0;
  close(error_pipe[0]);
  if (child > 0) *wait_status = relay_until_end(child);
  return error;
}
