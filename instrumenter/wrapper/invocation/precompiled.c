/* Meson gives gcc `-Iprog.p -include common.h`, where prog.p holds common.h.gch but no common.h.
 * That compiles, and does not preprocess. The .gch file holds the paths that it was made from. */
#include "instrumenter/wrapper/invocation/precompiled.h"

#include <string.h>

/* The one existing file called NAME that PRECOMPILED mentions. With two, a guess could change the
 * program, so there is no answer. */
static char *only_mention(const char *precompiled, const char *name) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(precompiled, FALSE, NULL);
  const char *begin = file ? g_mapped_file_get_contents(file) : NULL;
  if (!begin) return NULL;
  const char *end = begin + g_mapped_file_get_length(file);
  g_autofree char *ending = g_strconcat("/", name, NULL);
  g_autofree char *found = NULL;
  for (const char *at = begin; (at = memmem(at, end - at, ending, strlen(ending))); at++) {
    const char *start = at;
    while (start > begin && !g_ascii_iscntrl(start[-1])) start--;
    g_autofree char *path = g_strndup(start, at - start + strlen(ending));
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) continue;
    if (found && strcmp(found, path) != 0) return NULL;
    if (!found) found = g_steal_pointer(&path);
  }
  return g_steal_pointer(&found);
}

static char *find_text(const struct command *command, const char *name) {
  for (size_t i = 0; i < command->arguments->len; i++) {
    const char *word = command_argument(command, i)->word;
    if (!g_str_has_prefix(word, "-I") || !word[2]) continue;
    g_autofree char *header = g_build_filename(word + 2, name, NULL);
    g_autofree char *precompiled = g_strconcat(header, ".gch", NULL);
    if (g_file_test(header, G_FILE_TEST_EXISTS)) return NULL;
    if (g_file_test(precompiled, G_FILE_TEST_EXISTS)) return only_mention(precompiled, name);
  }
  return NULL;
}

void precompiled_headers_resolve(struct command *command) {
  for (size_t i = 1; i < command->arguments->len; i++) {
    struct argument *name = &g_array_index(command->arguments, struct argument, i);
    if (strcmp(name[-1].word, "-include") != 0 || g_file_test(name->word, G_FILE_TEST_EXISTS))
      continue;
    g_autofree char *text = find_text(command, name->word);
    if (text) name->word = g_string_chunk_insert(command->strings, text);
  }
}
