/* A child process that works beside this one, and notices however this one ends. */
#ifndef PARLANCE_CLI_SYSTEM_COMPANION_H
#define PARLANCE_CLI_SYSTEM_COMPANION_H

#include <sys/types.h>

struct companion {
  pid_t pid;    /* not positive if there is none */
  int lifeline; /* negative once it is dismissed */
};

/* Where its standard output and error go: nowhere; the first to companion_answer(); or both to our
 * standard error. */
enum companion_voice { COMPANION_IS_SILENT, COMPANION_ANSWERS, COMPANION_SPEAKS };

/* Returns as fork() does, and must precede any thread. The child's only other open file is its
 * standard input, which ends when it is to finish. */
pid_t companion_fork(struct companion *companion, enum companion_voice voice);
/* Waits for one line, and returns it without its newline, for g_free; NULL if there is none. */
char *companion_answer(const struct companion *companion);

/* Starts one that removes FOLDER as it finishes. Returns zero or an errno. */
int companion_start_sweeper(struct companion *sweeper, const char *folder);

/* Both have it finish, and the second waits for that. */
void companion_dismiss(struct companion *companion);
void companion_finish(struct companion *companion);

#endif
