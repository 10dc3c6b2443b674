/* A small process removes the folder when our end of a pipe closes, which no signal can prevent. */
#include "cli/system/sweeper.h"

#include "cli/usage/message.h"
#include "instrumenter/wrapper/system/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REMOVAL_ATTEMPTS = 10 }; /* a thread or a child may still be writing there */

static _Noreturn void sweep_after(int lifeline, const char *folder) {
  setsid();
  dup2(lifeline, STDIN_FILENO);
  closefrom(STDOUT_FILENO);
  char nothing;
  while (read(STDIN_FILENO, &nothing, 1) > 0) continue;
  for (int attempt = 0; attempt < REMOVAL_ATTEMPTS && access(folder, F_OK) == 0; attempt++)
    scratch_remove(folder);
  _exit(0);
}

int sweeper_start(struct sweeper *sweeper, const char *folder) {
  *sweeper = (struct sweeper){0};
  int ends[2];
  if (pipe2(ends, O_CLOEXEC)) return errno;
  sigset_t all, usual;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &usual);
  sweeper->pid = fork();
  if (sweeper->pid == 0) sweep_after(ends[0], folder);
  int error = sweeper->pid < 0 ? errno : 0;
  sigprocmask(SIG_SETMASK, &usual, NULL);
  sweeper->lifeline = move_past_streams(ends[1]);
  close(ends[0]);
  return error;
}

void sweeper_finish(struct sweeper *sweeper) {
  if (sweeper->pid <= 0) return;
  close(sweeper->lifeline);
  waitpid(sweeper->pid, NULL, 0);
  sweeper->pid = 0;
}
