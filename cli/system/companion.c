/* A companion waits for our end of a socket to close, which no signal can prevent. */
#include "cli/system/companion.h"

#include "cli/usage/message.h"
#include "instrumenter/wrapper/system/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REMOVAL_ATTEMPTS = 10 }; /* a thread or a child may still be writing there */

static void set_streams(int lifeline, enum companion_voice voice) {
  int errors = voice == COMPANION_SPEAKS ? move_past_streams(dup(STDERR_FILENO)) : -1;
  lifeline = move_past_streams(lifeline);
  if (errors < 0) errors = move_past_streams(open("/dev/null", O_WRONLY));
  dup2(lifeline, STDIN_FILENO);
  dup2(voice == COMPANION_ANSWERS ? lifeline : errors, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  closefrom(STDERR_FILENO + 1);
}

/* It holds none of the files that say that a run is alive. */
pid_t companion_fork(struct companion *companion, enum companion_voice voice) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) return companion->pid = -1;
  companion->pid = fork();
  close(ends[companion->pid == 0]);
  if (companion->pid == 0)
    set_streams(ends[0], voice);
  else
    companion->lifeline = move_past_streams(ends[1]);
  return companion->pid;
}

char *companion_answer(const struct companion *companion) {
  g_autoptr(GString) line = g_string_new(NULL);
  for (char next; companion->pid > 0 && read(companion->lifeline, &next, 1) == 1;
       g_string_append_c(line, next))
    if (next == '\n') return g_strdup(line->str);
  return NULL;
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
  if (companion_fork(sweeper, COMPANION_IS_SILENT) == 0) sweep_at_end(folder);
  int error = sweeper->pid < 0 ? errno : 0;
  sigprocmask(SIG_SETMASK, &usual, NULL);
  return error;
}

void companion_dismiss(struct companion *companion) {
  if (companion->pid > 0 && companion->lifeline >= 0) close(companion->lifeline);
  companion->lifeline = -1;
}

void companion_finish(struct companion *companion) {
  if (companion->pid <= 0) return;
  companion_dismiss(companion);
  int status;
  while (waitpid(companion->pid, &status, WUNTRACED) > 0 && WIFSTOPPED(status))
    kill(companion->pid, SIGCONT);
  companion->pid = 0;
}
