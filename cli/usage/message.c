/* Prints one-line messages. */
#include "cli/usage/message.h"

#include "viewer/text/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void say_list(const char *format, va_list arguments) {
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  g_autofree char *printable = text_printable(message);
  fprintf(stderr, "parlance: %s\n", printable);
}

void say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say_list(format, arguments);
  va_end(arguments);
}

_Noreturn void die(int status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say_list(format, arguments);
  va_end(arguments);
  exit(status);
}

/* With SIGPIPE ignored, the write that failed may be long past, and its errno lost. */
static bool has_reader_left(void) {
  struct pollfd output = {.fd = STDOUT_FILENO};
  return poll(&output, 1, 0) > 0 && (output.revents & (POLLERR | POLLHUP));
}

int finish_output(void) {
  if (fflush(stdout) == 0 && !ferror(stdout)) return 0;
  int error = errno;
  if (error == EPIPE || has_reader_left()) return 0;
  say("cannot write the output: %s; send it somewhere else", strerror(error));
  return STATUS_FAILED;
}

char *shell_word(const char *word) {
  for (const char *p = word; *p; p++)
    if (!g_ascii_isalnum(*p) && !strchr("%+,-./:=@_", *p)) return g_shell_quote(word);
  return g_strdup(*word ? word : "''");
}

int move_past_streams(int descriptor) {
  int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(descriptor);
  return moved;
}
