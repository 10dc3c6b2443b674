/* What parlance itself says on standard error: always one line, and never a control character. */
#ifndef PARLANCE_CLI_USAGE_MESSAGE_H
#define PARLANCE_CLI_USAGE_MESSAGE_H

/* help.c says what they mean to users. */
enum exit_status {
  STATUS_FAILED = 1,
  STATUS_USAGE = 2,
  STATUS_ABOVE_LIMIT = 3, /* of --fail-above */
  STATUS_NOT_EXECUTABLE = 126,
  STATUS_NOT_FOUND = 127,
};

__attribute__((format(printf, 1, 2))) void say(const char *format, ...);

__attribute__((format(printf, 2, 3))) _Noreturn void die(int status, const char *format, ...);

/* Flushes standard output and returns the exit status; a reader that left early is no failure. */
int finish_output(void);

#endif
