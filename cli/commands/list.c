/* `parlance list`: shows a folder's runs as a table. */
#include "cli/usage/listing.h"
#include "cli/usage/message.h"
#include "nvmodel/profile/profile.h"
#include "viewer/reports/run_list.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static gint64 written_at(const char *path) {
  struct stat status = {0};
  stat(path, &status);
  return status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
}

static int newest_first(const void *a, const void *b) {
  const char *first = *(char *const *)a, *second = *(char *const *)b;
  gint64 lead = written_at(second) - written_at(first);
  return lead ? (lead > 0) - (lead < 0) : strcmp(first, second);
}

/* FOLDER is NULL for the current one. */
static GPtrArray *find_profiles(const char *folder) {
  g_autoptr(GDir) entries = g_dir_open(folder ? folder : ".", 0, NULL);
  if (!entries)
    die(STATUS_FAILED, "cannot read '%s': %s; name a folder of profiles", folder ? folder : ".",
        strerror(errno));
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  for (const char *name; (name = g_dir_read_name(entries));)
    if (g_str_has_suffix(name, PROFILE_SUFFIX))
      g_ptr_array_add(paths, g_build_filename(folder ? folder : "", name, NULL));
  g_ptr_array_sort(paths, newest_first);
  return paths;
}

static void add_or_skip(struct rows **runs, const char *path) {
  g_autofree char *error = NULL;
  sqlite3 *profile = profile_open(path, &error);
  if (!profile || !run_list_add(runs, path, profile, &error)) say("skipped: %s", error);
  sqlite3_close(profile);
}

static int list(const struct arguments *arguments) {
  char **operands = arguments->operands;
  struct report_request request = listing_request(arguments, 0);
  if (operands[0] && operands[1])
    die(STATUS_USAGE, "list takes one folder, not both '%s' and '%s'", operands[0], operands[1]);
  g_autoptr(GPtrArray) paths = find_profiles(operands[0]);
  g_autoptr(Rows) runs = NULL;
  for (unsigned i = 0; i < paths->len && !(request.top && runs && runs->count == request.top); i++)
    add_or_skip(&runs, paths->pdata[i]);
  if (!runs) say("no profile in this folder; make one with 'parlance run PROGRAM'");
  run_list_write(stdout, runs, &request);
  return finish_output();
}

const struct command list_command = {
    .name = "list",
    .summary = "show a folder's runs as a table",
    .synopsis = "[FOLDER] [OPTIONS]",
    .description = "The newest comes first.",
    .operands = OPERANDS_OPTIONAL,
    .operand_kind = VALUE_FOLDER,
    .options = OPTIONS(&format_option, &top_option),
    .examples = DEFINITIONS({"parlance list", "show the runs in this folder"}),
    .run = list,
};
