/* `parlance html`: writes a profile as one web page. */
#include "viewer/html.h"
#include "cli/files.h"
#include "cli/message.h"
#include "cli/options.h"
#include "nvmodel/diagnosis/search.h"
#include "nvmodel/profile.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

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

static int html(int argc, char **argv) {
  const char *output = NULL;
  bool omits_source = false;
  const struct option_slot slots[] = {
      {"output", 'o', &output, NULL}, {"no-source", 0, NULL, &omits_source}, {NULL}};
  g_autofree char *path = files_choose_profile(options_with_file(&html_command, slots, argc, argv));
  g_autofree char *page = render(path, !omits_source);
  g_autofree char *target = output ? g_strdup(output) : default_output(path);
  return files_save(target, page, strlen(page));
}

const struct command html_command = {
    "html",
    "write a profile as one web page",
    "[FILE] [-o OUT] [--no-source]\n\n"
    "Without FILE, reads the newest profile in this folder. The page holds the source code.\n\n"
    "  -o, --output OUT   the page to write, or - for standard output (default: FILE as .html)\n"
    "  --no-source        leave the source code out, for sharing; names and paths stay\n",
    html,
};
