/* Finds the real compiler behind a name, past Parlance's own links and any launcher. */
#ifndef PARLANCE_WRAPPER_INVOCATION_COMPILER_H
#define PARLANCE_WRAPPER_INVOCATION_COMPILER_H

#include <stdbool.h>

/* A file of this name marks a folder of shims, whichever copy of Parlance made it. */
#define SHIM_FOLDER_MARK ".parlance-shims"

struct invocation {
  char **words;         /* the user's command, which no longer leads back to Parlance */
  const char *compiler; /* the word after the launchers; NULL if only Parlance has that name */
  char **arguments;     /* the words after that */
  bool is_nested;       /* under a compiler that a wrapper started */
};

/* Also sets the environment, so that nothing the compiler starts is wrapped a second time. */
struct invocation compiler_resolve(char *const *argv);

/* Whether PATH is a shim, or a link to this program. */
bool compiler_is_parlance(const char *path);

/* Whether WORD (a name or a path) is spelled like a compiler or a compiler launcher. */
bool compiler_is_known(const char *word);

/* Whether NAME is that of a C, C++ or Fortran compiler which takes gcc's flags, such as
 * `x86_64-linux-gnu-gcc-12`. */
bool compiler_deserves_shim(const char *name);

#endif
