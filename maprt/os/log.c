/* Opens the file for each line, since the program may close any descriptor, and appends the line in
 * one call, so that those of many threads and processes stay whole. */
#include "maprt/os/log.h"

#include <linux/limits.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LINE_SIZE = 320, ROOM_TO_LEAVE = 64 << 10 };

bool is_logging;
#ifdef PARLANCE_FATAL_ASSERTIONS
bool assertions_are_fatal = true;
#else
bool assertions_are_fatal;
#endif
static char path[PATH_MAX];

void log_to(const char *file) {
  STORE(is_logging, false);
  if (!file || !*file) return;
  /* The program may change folder. */
  long folder = *file == '/' ? 0 : system_call(SYS_getcwd, (long)path, sizeof path, 0, 0);
  if (folder < 0) return;
  char *end =
      text_format(path + (folder ? folder - 1 : 0), TEXT_END(path), folder ? "/%s" : "%s", file);
  STORE(is_logging, end < TEXT_END(path));
}

/* A pipe could raise SIGPIPE, and a file that goes over the limit on its size SIGXFSZ. */
static void append(const char *line, const char *end) {
  long file = system_open(AT_FDCWD, path, O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK | O_NOCTTY);
  long size = system_call(SYS_lseek, file, 0, SEEK_END, 0);
  if (size >= 0 && (uint64_t)size + ROOM_TO_LEAVE < system_limit(RLIMIT_FSIZE))
    system_call(SYS_write, file, (long)line, end - line, 0);
  system_close(file);
}

void log_line(const char *format, ...) {
  char line[LINE_SIZE];
  uint64_t time = system_time(CLOCK_MONOTONIC) / 1000;
  char *end =
      text_format(line, TEXT_END(line), "%lu.%06lu %lu %lu ", time / 1000000, time % 1000000,
                  system_call(SYS_getpid, 0, 0, 0, 0), system_call(SYS_gettid, 0, 0, 0, 0));
  va_list values;
  va_start(values, format);
  end = text_format_list(end, TEXT_END(line), format, values);
  va_end(values);
  *end++ = '\n';
  append(line, end);
}

void assertion_failed(const char *function, const char *condition) {
  char line[LINE_SIZE];
  char *end = text_format(line, TEXT_END(line), "assertion failed in %s: %s", function, condition);
  LOG("%s", line);
  if (!assertions_are_fatal) return;
  *end++ = '\n';
  system_call(SYS_write, STDERR_FILENO, (long)line, end - line, 0);
  __builtin_trap();
}
