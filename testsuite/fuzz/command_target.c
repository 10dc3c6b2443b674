/* Takes a compiler's command line apart, and runs nothing. The input has a word on each line. Form
 * feeds start the response files `1`, `2` and so on. */
#include "testsuite/fuzz/target.h"

#include "instrumenter/wrapper/invocation/command.h"
#include "instrumenter/wrapper/invocation/precompiled.h"
#include "instrumenter/wrapper/invocation/response.h"
#include "instrumenter/wrapper/system/scratch.h"

#include <string.h>
#include <unistd.h>

enum { MOST_PARTS = 40 };

/* The linker sends calls of g_file_test() here, so that no input reads outside the folder. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
gboolean __real_g_file_test(const char *path, GFileTest test);
gboolean __wrap_g_file_test(const char *path, GFileTest test) {
  return *path != '/' && !strstr(path, "..") && __real_g_file_test(path, test);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void write_text(const char *path, const char *text) {
  if (!scratch_write(path, text, strlen(text))) g_error("cannot write %s", path);
}

/* The wrapper passes long commands on in a response file of its own. */
static void check_round_trip(char **words) {
  g_autofree char *text = response_text(words);
  write_text("own", "the longer command of an earlier step");
  write_text("own", text);
  g_auto(GStrv) again = response_expand((char *[]){"@own", NULL});
  g_assert(again && g_strv_equal((const char *const *)words, (const char *const *)again));
  unlink("own");
}

static bool take_words(char **words) {
  struct command *command = command_parse(words);
  precompiled_headers_resolve(command);
  for (size_t i = 0; i < command->arguments->len; i++)
    if (argument_is_unit(command_argument(command, i)))
      g_free(command_output_of(command, command_argument(command, i)->word));
  g_autoptr(GStrvBuilder) line = g_strv_builder_new();
  command_add_flags(command, TO_COMPILER, line);
  g_auto(GStrv) flags = g_strv_builder_end(line);
  check_round_trip(flags);
  bool is_accepted = command->makes_code && !command->refusal;
  command_free(command);
  return is_accepted;
}

bool take_command(GBytes *input, G_GNUC_UNUSED bool is_thorough) {
  g_autofree char *text = text_of(input);
  g_auto(GStrv) parts = g_strsplit(text, "\f", MOST_PARTS);
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
  for (unsigned i = 1; i < g_strv_length(parts); i++) {
    g_ptr_array_add(files, g_strdup_printf("%u", i));
    write_text(files->pdata[i - 1], parts[i]);
  }
  g_auto(GStrv) words = g_strsplit(*parts ? *parts : "", "\n", 0);
  bool is_accepted = take_words(words);
  for (unsigned i = 0; i < files->len; i++) unlink(files->pdata[i]);
  return is_accepted;
}
