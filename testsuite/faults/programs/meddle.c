/* A library to preload into parlance. With MEDDLE_SIGNAL, the command and its merging child get
 * that signal when SQLite first writes; with MEDDLE_CHILD too, only the child does. With
 * MEDDLE_NFS, renaming takes no flags, as on a network file system. */
#define _GNU_SOURCE
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static pid_t command;

__attribute__((constructor)) static void note_command(void) { command = getpid(); }

ssize_t pwrite64(int file, const void *bytes, size_t size, off64_t offset) {
  const char *number = getenv("MEDDLE_SIGNAL");
  if (number && !getenv("MEDDLE_CHILD")) kill(command, (int)strtol(number, NULL, 10));
  if (number) kill(getpid(), (int)strtol(number, NULL, 10));
  return syscall(SYS_pwrite64, file, bytes, size, offset);
}

int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags) {
  if (!getenv("MEDDLE_NFS"))
    return (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, flags);
  errno = EINVAL;
  return -1;
}
