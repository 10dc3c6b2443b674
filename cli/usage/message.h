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

/* For a command that the user may copy: quoted where a shell would need it. Free it with g_free. */
char *shell_word(const char *word);

/* A descriptor that stays open must not stand in for a standard stream that came closed, or what we
 * print would go into it. Closes DESCRIPTOR, and returns its copy, or -1. */
int move_past_streams(int descriptor);

#endif
