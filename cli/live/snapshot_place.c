/* A small process removes the folder when our end of a pipe closes, which no signal can prevent. */
#include "cli/live/snapshot_place.h"

#include "cli/usage/message.h"
#include "nvmodel/profile.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REMOVAL_ATTEMPTS = 10 }; /* a thread may still be merging */

static struct {
  char *path;
  pid_t sweeper;
  int lifeline;
} place;

static void remove_folder(const char *path) {
  for (int attempt = 0; attempt < REMOVAL_ATTEMPTS && rmdir(path); attempt++) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
      g_autofree char *file = g_build_filename(path, name, NULL);
      unlink(file);
    }
  }
}

static _Noreturn void sweep_after(int lifeline, const char *folder) {
  setsid();
  dup2(lifeline, STDIN_FILENO);
  closefrom(STDOUT_FILENO);
  char nothing;
  while (read(STDIN_FILENO, &nothing, 1) > 0) continue;
  remove_folder(folder);
  _exit(0);
}

/* Returns zero or an errno. */
static int start_sweeper(const char *folder) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC)) return errno;
  place.sweeper = fork();
  if (place.sweeper == 0) sweep_after(ends[0], folder);
  int error = place.sweeper < 0 ? errno : 0;
  /* Were it a standard stream that was closed, our output would go into it. */
  place.lifeline = fcntl(ends[1], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(ends[0]);
  close(ends[1]);
  return error;
}

void snapshot_place_remove(void) {
  if (place.sweeper <= 0) return;
  close(place.lifeline);
  waitpid(place.sweeper, NULL, 0);
  place.sweeper = 0;
}

const char *snapshot_place(void) {
  if (place.path) return place.path;
  sigset_t all, usual;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &usual);
  g_autofree char *folder = g_build_filename(g_get_tmp_dir(), "parlance-live-XXXXXX", NULL);
  int error = mkdtemp(folder) ? start_sweeper(folder) : errno;
  if (error) {
    rmdir(folder);
    die(STATUS_FAILED, "cannot make a folder in '%s': %s; set TMPDIR to a writable folder",
        g_get_tmp_dir(), g_strerror(error));
  }
  sigprocmask(SIG_SETMASK, &usual, NULL);
  signal(SIGXFSZ, SIG_IGN);
  atexit(snapshot_place_remove);
  return place.path = g_build_filename(folder, "snapshot" PROFILE_SUFFIX, NULL);
}
