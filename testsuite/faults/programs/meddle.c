/* A library to preload into parlance. With MEDDLE_SIGNAL, the command and its merging child get
 * that signal when SQLite first writes; with MEDDLE_CHILD too, only the child does. With
 * MEDDLE_NFS, there are no locks, hard links or flags for renaming, as on some network file
 * systems. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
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

static int refuse(int error) {
  errno = error;
  return -1;
}

int link(const char *from, const char *to) {
  return getenv("MEDDLE_NFS") ? refuse(EPERM) : linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int flock(int file, int operation) {
  return getenv("MEDDLE_NFS") ? refuse(ENOLCK) : (int)syscall(SYS_flock, file, operation);
}

int fcntl64(int file, int request, ...) {
  va_list rest;
  va_start(rest, request);
  void *argument = va_arg(rest, void *);
  va_end(rest);
  if (getenv("MEDDLE_NFS") && (request == F_GETLK || request == F_SETLK)) return refuse(ENOLCK);
  return (int)syscall(SYS_fcntl, file, request, argument);
}
