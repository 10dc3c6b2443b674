/* Gets the runtime into each child that can load it, whatever environment the child is given, and
 * keeps it from one that cannot. Safe in the child of a vfork; keeps errno. */
#ifndef PARLANCE_MAPRT_PROCESS_ENVIRONMENT_H
#define PARLANCE_MAPRT_PROCESS_ENVIRONMENT_H

#include "maprt/process/executables.h"
#include "maprt/thread/thread.h"

#include <paths.h>
#include <unistd.h>

/* Remembers the variables that brought the runtime in. Where the parent's runtime had to add them,
 * it also takes them out again, so it must come after all that reads them and before the program.
 */
void environment_begin(void);
/* From now on, no child gets the runtime. */
void environment_withhold(void);

/* How many words of room a changed copy of the child's environment takes. Zero if it needs none. */
size_t environment_room(struct executable child, char *const *given);
char **environment_change(char **room, char *const *given);

/* A stack may be small, but a mapping stays behind when the child of a vfork execs. */
enum { MOST_WORDS_ON_STACK = 512 };

/* Evaluates a call in which `environment` is what the child is to get. */
#define WITH_ENVIRONMENT(child, given, call)                                                       \
  __extension__({                                                                                  \
    size_t words_of_room = environment_room(child, given);                                         \
    bool is_large = words_of_room > MOST_WORDS_ON_STACK;                                           \
    char *on_stack[is_large ? 1 : words_of_room + 1];                                              \
    char **room = is_large ? system_reserve(words_of_room * sizeof *room) : on_stack;              \
    char **environment = words_of_room && room ? environment_change(room, given) : (given);        \
    __auto_type answer = (call);                                                                   \
    if (is_large && room) system_release(room, words_of_room * sizeof *room);                      \
    answer;                                                                                        \
  })

/* Evaluates a call that starts the shell with `environ`, which is changed meanwhile unless another
 * thread could notice. */
#define WITH_SHELLS_ENVIRONMENT(call)                                                              \
  WITH_ENVIRONMENT(((struct executable){AT_FDCWD, _PATH_BSHELL, false}), environ, __extension__({  \
                     char **own = environ;                                                         \
                     bool swaps = environment != own && recording && !thread_at(1);                \
                     if (swaps) environ = environment;                                             \
                     __auto_type outcome = (call);                                                 \
                     if (swaps) environ = own;                                                     \
                     outcome;                                                                      \
                   }))

#endif
