/* A companion waits for our end of a pipe to close, which no signal can prevent. */
#include "cli/system/companion.h"

#include "cli/usage/message.h"
#include "instrumenter/wrapper/system/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REMOVAL_ATTEMPTS = 10 }; /* a thread or a child may still be writing there */

/* It holds none of the user's streams, nor the files that say that a run is alive. */
pid_t companion_fork(struct companion *companion) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC)) return companion->pid = -1;
  companion->pid = fork();
  if (companion->pid == 0) {
    dup2(ends[0], STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    return 0;
  }
  companion->lifeline = move_past_streams(ends[1]);
  close(ends[0]);
  return companion->pid;
}

static _Noreturn void sweep_at_end(const char *folder) {
  setsid();
  char nothing;
  while (read(STDIN_FILENO, &nothing, 1) > 0) continue;
  for (int attempt = 0; attempt < REMOVAL_ATTEMPTS && access(folder, F_OK) == 0; attempt++)
    scratch_remove(folder);
  _exit(0);
}

int companion_start_sweeper(struct companion *sweeper, const char *folder) {
  sigset_t all, usual;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &usual);
  if (companion_fork(sweeper) == 0) sweep_at_end(folder);
  int error = sweeper->pid < 0 ? errno : 0;
  sigprocmask(SIG_SETMASK, &usual, NULL);
  return error;
}

void companion_finish(struct companion *companion) {
  if (companion->pid <= 0) return;
  close(companion->lifeline);
  int status;
  while (waitpid(companion->pid, &status, WUNTRACED) > 0 && WIFSTOPPED(status))
    kill(companion->pid, SIGCONT);
  companion->pid = 0;
}
