/* A file that exists comes before a run, since scripts that name it expect it. */
#include "cli/live/subject.h"

#include "cli/live/leftovers.h"
#include "cli/live/running.h"
#include "cli/live/snapshot_place.h"
#include "cli/profiles/files.h"
#include "cli/usage/message.h"
#include "nvmodel/profile/profile.h"

#include <sys/stat.h>
#include <unistd.h>

const struct command_option pid_option = {
    .name = "pid", .value = "PID", .help = "read the run that is still going in that process"};

/* That of the profile, or for a snapshot, of the profile that is to come. */
static char *subject_name;
static char *subject_path;

static char *snapshot_of(const struct running *run, const char *name) {
  const char *path = snapshot_place(run);
  g_autofree char *error = NULL;
  bool is_merged = running_merge(run, path, &error);
  /* Its segments may have gone while we read them. */
  if (!running_is_going(run) && files_is_profile(run->profile)) return g_strdup(run->profile);
  if (!is_merged) die(STATUS_FAILED, "%s; make room, or set TMPDIR to another folder", error);
  chmod(path, 0600);
  subject_name = name ? g_strdup(name) : g_path_get_basename(run->profile);
  return g_strdup(path);
}

static char *snapshot_of_pid(const char *word) {
  if (!running_parse_pid(word)) die(STATUS_USAGE, "'%s' is no PID; give a process's number", word);
  g_autoptr(Running) run = running_choose(word);
  return snapshot_of(run, NULL);
}

/* An empty file is one that mktemp made for the run to fill. */
static bool has_content(const char *path) {
  struct stat status;
  return path && stat(path, &status) == 0 && status.st_size > 0;
}

char *subject_choose_file(const char *file) {
  char *path = file ? g_strdup(file) : files_newest_profile();
  g_autofree char *folder = g_path_get_dirname(file ? file : ".");
  bool is_missing = !path || access(path, F_OK);
  g_autofree char *advice = leftovers_advice(folder, is_missing);
  if (advice && is_missing) die(STATUS_FAILED, "%s", advice);
  if (advice) say("%s", advice);
  if (!path)
    die(STATUS_FAILED, "no *" PROFILE_SUFFIX " file in this folder; name a profile, or make one "
                       "with 'parlance run PROGRAM'");
  return path;
}

static char *choose(const struct arguments *arguments) {
  const char *file = arguments->profile, *pid = option_text(arguments, &pid_option);
  if (pid && file) die(STATUS_USAGE, "give either '%s' or --pid, not both", file);
  if (pid) return snapshot_of_pid(pid);
  g_autoptr(Running) run = file ? running_of_profile(file) : running_here();
  if (file && !run && running_parse_pid(file) && !g_file_test(file, G_FILE_TEST_EXISTS))
    return snapshot_of_pid(file);
  g_autofree char *finished = file ? g_strdup(file) : files_newest_profile();
  if (run && !has_content(finished)) return snapshot_of(run, file);
  if (run)
    say("this is the finished profile '%s'; for the run that is still going, %s --pid %d", finished,
        file ? "replace the name with" : "add", run->pid);
  return subject_choose_file(file);
}

sqlite3 *subject_open(const struct arguments *arguments) {
  subject_path = choose(arguments);
  if (!subject_name) subject_name = g_strdup(subject_path);
  return files_open_profile(subject_path);
}

sqlite3 *subject_open_for_sharing(const struct arguments *arguments, enum source_paths paths) {
  sqlite3 *profile = subject_open(arguments);
  char *error = NULL;
  sqlite3 *copy = sharing_copy(profile, paths, &error);
  if (!copy) die(STATUS_FAILED, "%s", error);
  sqlite3_close(profile);
  return copy;
}

const char *subject_file(void) { return subject_path; }

char *subject_output(const char *given, const char *suffix) {
  return given ? g_strdup(given) : files_with_suffix(subject_name, suffix);
}
