/* `parlance html`: writes a profile as one web page. */
#include "viewer/html.h"
#include "cli/profiles/files.h"
#include "cli/profiles/subject.h"
#include "cli/usage/message.h"
#include "cli/usage/options.h"
#include "nvmodel/diagnosis/search.h"
#include "nvmodel/profile.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static const struct command_option output_option = {
    .name = "output",
    .letter = 'o',
    .value = "OUT",
    .kind = VALUE_FILE,
    .help = "the page to write, or - for standard output (default: FILE as .html)"};
static const struct command_option no_source_option = {
    .name = "no-source", .help = "leave the source code out, for sharing; names and paths stay"};

static char *default_output(const char *profile) {
  size_t length = strlen(profile);
  if (g_str_has_suffix(profile, PROFILE_SUFFIX)) length -= strlen(PROFILE_SUFFIX);
  return g_strdup_printf("%.*s.html", (int)length, profile);
}

/* In memory first, so that a damaged profile leaves an earlier page as it was. */
static char *render(const char *path, bool with_source) {
  sqlite3 *profile = files_open_profile(path);
  char *page = NULL, *error = NULL;
  size_t size = 0;
  FILE *memory = open_memstream(&page, &size);
  if (!diagnosis_search(profile, NULL, &error) ||
      (memory && !html_write(memory, profile, with_source, &error)))
    die(STATUS_FAILED, "%s", error);
  if (!memory || fclose(memory))
    die(STATUS_FAILED, "no memory for the page; use 'parlance report'");
  sqlite3_close(profile);
  return page;
}

static int html(const struct arguments *arguments) {
  const char *output = option_text(arguments, &output_option);
  g_autofree char *path = subject_choose(arguments);
  g_autofree char *page = render(path, !option_is_given(arguments, &no_source_option));
  g_autofree char *target = output ? g_strdup(output) : default_output(subject_name(path));
  return files_save(target, page, strlen(page));
}

const struct command html_command = {
    .name = "html",
    .summary = "write a profile as one web page",
    .synopsis = "[FILE] [-o OUT] [--no-source]",
    .description = "The page holds the source code.",
    .operands = OPERANDS_PROFILE,
    .options = OPTIONS(&output_option, &no_source_option, &pid_option),
    .examples = DEFINITIONS({"parlance html solver.parlance", "write solver.html"}),
    .run = html,
};
