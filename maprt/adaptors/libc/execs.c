/* Stands in for the calls that start another program. */
#include "maprt/binding/interpose.h"
#include "maprt/process/environment.h"
#include "maprt/process/process.h"

#include <stdarg.h>
#include <unistd.h>

#define AT(folder, path) ((struct executable){folder, path, false})
#define FILE_NAMED(path, is_on_path) ((struct executable){AT_FDCWD, path, is_on_path})

static int failed(int result) {
  process_resume();
  return result;
}

#define REPLACING(child, given, call) (process_end(), failed(WITH_ENVIRONMENT(child, given, call)))

#define EXEC(name, child, parameters, arguments)                                                   \
  STAND_IN(int, name, parameters) { return REPLACING(child, given, REAL(name) arguments); }

EXEC(execve, FILE_NAMED(path, false), (const char *path, char **words, char **given),
     (path, words, environment))
EXEC(execvpe, FILE_NAMED(path, true), (const char *path, char **words, char **given),
     (path, words, environment))
EXEC(fexecve, AT(file, ""), (int file, char **words, char **given), (file, words, environment))
EXEC(execveat, AT(folder, path),
     (int folder, const char *path, char **words, char **given, int flags),
     (folder, path, words, environment, flags))

#define EXEC_INHERITING(name, full_form, is_on_path)                                               \
  STAND_IN(int, name, (const char *path, char **words)) {                                          \
    return REPLACING(FILE_NAMED(path, is_on_path), environ,                                        \
                     environment == environ ? REAL(name)(path, words)                              \
                                            : REAL(full_form)(path, words, environment));          \
  }

EXEC_INHERITING(execv, execve, false)
EXEC_INHERITING(execvp, execvpe, true)

static size_t count_arguments(const char *first, va_list rest) {
  size_t count = 0;
  va_list copy;
  va_copy(copy, rest);
  for (const char *word = first; word; word = va_arg(copy, const char *)) count++;
  va_end(copy);
  return count;
}

static int exec_list(__typeof__(stand_in_execve) *real, struct executable child,
                     bool has_environment, const char *first, va_list rest) {
  size_t count = count_arguments(first, rest);
  char *words[count + 1];
  words[0] = (char *)first;
  for (size_t i = 1; i <= count; i++) words[i] = va_arg(rest, char *);
  char **given = has_environment ? va_arg(rest, char **) : environ;
  return REPLACING(child, given, real(child.path, words, environment));
}

#define EXEC_LIST(name, list_form, is_on_path, has_environment)                                    \
  STAND_IN_FOR(int, name, (const char *path, const char *first, ...), #list_form) {                \
    va_list rest;                                                                                  \
    va_start(rest, first);                                                                         \
    int result = exec_list(REAL_LIST_FORM(name, list_form), FILE_NAMED(path, is_on_path),          \
                           has_environment, first, rest);                                          \
    va_end(rest);                                                                                  \
    return result;                                                                                 \
  }

EXEC_LIST(execl, execve, false, false)
EXEC_LIST(execlp, execvpe, true, false)
EXEC_LIST(execle, execve, false, true)

#define SPAWN(name, is_on_path)                                                                    \
  STAND_IN(int, name,                                                                              \
           (int *child, const char *path, const void *actions, const void *attributes,             \
            char **words, char **given)) {                                                         \
    return WITH_ENVIRONMENT(FILE_NAMED(path, is_on_path), given,                                   \
                            REAL(name)(child, path, actions, attributes, words, environment));     \
  }

SPAWN(posix_spawn, false)
SPAWN(posix_spawnp, true)
SPAWN(pidfd_spawn, false)
SPAWN(pidfd_spawnp, true)

STAND_IN(void *, popen, (const char *command, const char *mode)) {
  return WITH_SHELLS_ENVIRONMENT(REAL(popen)(command, mode));
}
