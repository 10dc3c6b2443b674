/* Checks where a profile is to go, merges segments into it, and sums it up. */
#include "cli/output.h"

#include "cli/files.h"
#include "cli/message.h"
#include "nvmodel/diagnosis/search.h"
#include "nvmodel/profile.h"
#include "viewer/findings_report.h"

#include <errno.h>
#include <glib.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, QUIET_MICROSECONDS = 200000 };

struct bar {
  int64_t start_time;
  int percent; /* that is shown; negative before the first */
};

/* A long run must not be lost to a bad -o, nor a source file to a slip of the hand. */
static void check_output(const char *path) {
  struct stat status;
  if (stat(path, &status)) {
    if (errno != ENOENT || g_str_has_suffix(path, "/")) files_die_unwritable(path, strerror(errno));
    return;
  }
  if (!S_ISREG(status.st_mode)) files_die_unwritable(path, "it is not a regular file");
  if (access(path, W_OK)) files_die_unwritable(path, strerror(errno));
  if (status.st_size && !g_str_has_suffix(path, PROFILE_SUFFIX) && !files_is_profile(path))
    files_die_unwritable(path, "it exists and is not a profile");
}

struct output output_prepare(const char *name) {
  check_output(name);
  char resolved[PATH_MAX];
  const char *path = realpath(name, resolved) ? resolved : name;
  g_autofree char *parent = g_path_get_dirname(path);
  g_autofree char *base = g_path_get_basename(path);
  if (!realpath(parent, resolved)) files_die_unwritable(name, strerror(errno));
  return (struct output){g_strdup(name), g_build_filename(resolved, base, NULL),
                         g_strdup(resolved)};
}

/* Beside the output, where there is room for a profile and every rank of a cluster can write. */
char *output_make_segment_folder(const struct output *output) {
  char *path = g_build_filename(output->folder, ".parlance-segments-XXXXXX", NULL);
  if (!mkdtemp(path)) files_die_unwritable(output->name, strerror(errno));
  return path;
}

/* It first loses its name, so that no other rank finds it half empty. */
void output_remove_segment_folder(const char *known_path) {
  g_autofree char *aside = g_strdup_printf("%s-removed-%d", known_path, getpid());
  const char *path = rename(known_path, aside) ? known_path : aside;
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    g_autofree char *segment = g_build_filename(path, name, NULL);
    unlink(segment);
  }
  rmdir(path);
}

char *shell_word(const char *word) {
  for (const char *p = word; *p; p++)
    if (!g_ascii_isalnum(*p) && !strchr("%+,-./:=@_", *p)) return g_shell_quote(word);
  return g_strdup(*word ? word : "''");
}

static void draw_bar(void *context, unsigned done, unsigned total) {
  struct bar *bar = context;
  int percent = total ? (int)(100ULL * done / total) : 100;
  if (percent == bar->percent || g_get_monotonic_time() - bar->start_time < QUIET_MICROSECONDS)
    return;
  bar->percent = percent;
  g_autofree char *filled = g_strnfill((size_t)percent * BAR_WIDTH / 100, '#');
  fprintf(stderr, "\rparlance: merging [%-*s] %3d %%", BAR_WIDTH, filled, percent);
}

bool output_write(const struct output *output, const char *segment_folder,
                  const struct run_facts *facts, char **error) {
  struct bar bar = {g_get_monotonic_time(), -1};
  struct merge_progress progress = {draw_bar, &bar};
  bool is_written = merge_segments_with_progress(segment_folder, facts, output->target,
                                                 isatty(STDERR_FILENO) ? &progress : NULL, error);
  if (bar.percent >= 0) fputs("\r\033[K", stderr);
  return is_written;
}

/* A search would add much to a run that is too short to judge. */
static bool is_worth_a_search(sqlite3 *profile, char **error) {
  g_autoptr(Rows) run = rows_query(profile, "SELECT thread_seconds FROM run_total", error);
  return run && rows_number(run, 0, "thread_seconds") >= 0.25;
}

void output_summarize(const struct output *output) {
  char *error = NULL;
  sqlite3 *profile = profile_open(output->target, &error);
  if (profile && report_write_summary(stderr, profile, &error) &&
      is_worth_a_search(profile, &error) && diagnosis_skim(profile, &error))
    findings_report_write_summary(stderr, profile, &error);
  if (error) say("%s", error);
  free(error);
  sqlite3_close(profile);
  g_autofree char *word = shell_word(output->name);
  say("wrote %s; see 'parlance report' or 'parlance html'", word);
}
