/* Prints one-line messages. */
#include "cli/message.h"

#include "viewer/text.h"

#include <errno.h>
#include <glib.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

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

int finish_output(void) {
  if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE) return 0;
  say("cannot write the output: %s; send it somewhere else", strerror(errno));
  return STATUS_FAILED;
}
