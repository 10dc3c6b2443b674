/* GCC promises that -g changes no code. Other Fortran compilers take it for -O0, and are left
 * alone. */
#include "instrumenter/wrapper/invocation/fortran.h"

#include <string.h>

static bool compiles_fortran(const struct command *command) {
  for (size_t i = 0; i < command->arguments->len; i++) {
    const struct argument *argument = command_argument(command, i);
    if (argument->kind != ARGUMENT_OTHER_SOURCE) continue;
    if (argument->language ? *argument->language == 'f'
                           : g_regex_match_simple("\\.(f|for|ftn|fpp|f[0-9][0-9])$", argument->word,
                                                  G_REGEX_RAW | G_REGEX_CASELESS, 0))
      return true;
  }
  return false;
}

/* MPI's wrappers, `f95` and `ftn` may stand for any compiler. */
static bool is_gcc(const char *compiler) {
  g_autofree char *name = g_path_get_basename(compiler);
  g_autofree char *version = NULL;
  if (strstr(name, "gfortran") || strstr(name, "gcc")) return true;
  char *words[] = {(char *)compiler, "--version", NULL};
  return g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                      NULL, &version, NULL, NULL, NULL) &&
         strstr(version, "GNU Fortran");
}

void fortran_add_debug_info(struct invocation *invocation, const struct command *command) {
  if (!command->makes_code || command->has_debug_info || !compiles_fortran(command) ||
      !is_gcc(invocation->compiler))
    return;
  size_t before = invocation->arguments - invocation->words;
  size_t count = g_strv_length(invocation->words);
  char **words = g_renew(char *, invocation->words, count + 2);
  memmove((void *)(words + before + 1), (void *)(words + before),
          (count - before + 1) * sizeof *words);
  words[before] = "-g";
  invocation->words = words;
  invocation->arguments = words + before + 1;
}
