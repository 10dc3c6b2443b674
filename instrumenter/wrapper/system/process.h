/* Runs the user's command, and the wrapper's own silent steps beside it. */
#ifndef PARLANCE_WRAPPER_SYSTEM_PROCESS_H
#define PARLANCE_WRAPPER_SYSTEM_PROCESS_H

#include <stdbool.h>

struct step {
  char *const *words;
  const char *input; /* each file may be NULL, for /dev/null */
  const char *output;
  const char *errors;
  const char *temporary_folder;
  double time_limit; /* in seconds; zero for none */
};

/* Not a wait status. */
enum { STEP_TIMED_OUT = -1, STEP_NOT_RUN = -2 };

/* From here on, a signal to end goes to the children, and takes effect in process_exit_status. */
void process_hold_signals(void);

/* Starts the user's command on our own streams; INPUT replaces stdin unless it is NULL. */
bool process_start_command(char *const *words, const char *input);

/* Waits for it, and tells whether it succeeded and no signal has come. */
bool process_finish_command(void);

/* Whether the command has failed or a signal has come. No step runs after that. */
bool process_is_abandoned(void);

/* Returns a wait status, or one of the values above. */
int process_run_step(const struct step *step);

/* The command's exit status. If a signal ended it or came meanwhile, dies of that signal. */
int process_exit_status(void);

/* Ends this process as a child ended: with its status, or by its signal. */
_Noreturn void process_end_as(int wait_status);

/* Becomes the command. If it cannot, says why and returns the status that a shell would. */
int process_exec(char *const *words);

#endif
