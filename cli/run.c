/* `parlance run`: profiles a command and its children. */
#include "cli/child.h"
#include "cli/files.h"
#include "cli/message.h"
#include "cli/options.h"
#include "cli/preload.h"
#include "nvmodel/merge.h"
#include "nvmodel/profile.h"
#include "viewer/report.h"

#include <errno.h>
#include <glib.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct run {
  char **command;
  char *output; /* as the user knows it */
  char *target; /* absolute, with links resolved */
  char *segment_folder;
  struct run_facts facts;
  int wait_status;
};

static char *default_output(const char *program) {
  g_autofree char *name = g_path_get_basename(program);
  return g_strconcat(name, PROFILE_SUFFIX, NULL);
}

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

/* Beside the output, where there is room for a profile and every rank of a cluster can write. */
static void make_segment_folder(struct run *run) {
  char resolved[PATH_MAX];
  run->target = g_strdup(realpath(run->output, resolved) ? resolved : run->output);
  g_autofree char *parent = g_path_get_dirname(run->target);
  g_autofree char *name = g_path_get_basename(run->target);
  if (!realpath(parent, resolved)) files_die_unwritable(run->output, strerror(errno));
  g_free(run->target);
  run->target = g_build_filename(resolved, name, NULL);
  run->segment_folder = g_build_filename(resolved, ".parlance-segments-XXXXXX", NULL);
  if (!mkdtemp(run->segment_folder)) files_die_unwritable(run->output, strerror(errno));
}

static void remove_segment_folder(const char *path) {
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    g_autofree char *segment = g_build_filename(path, name, NULL);
    unlink(segment);
  }
  rmdir(path);
}

/* Quoted where a shell would need it. */
static char *shell_word(const char *word) {
  for (const char *p = word; *p; p++)
    if (!g_ascii_isalnum(*p) && !strchr("%+,-./:=@_", *p)) return g_shell_quote(word);
  return g_strdup(*word ? word : "''");
}

static char *shell_line(char **words) {
  GString *line = g_string_new(NULL);
  for (char **word = words; *word; word++) {
    g_autofree char *quoted = shell_word(*word);
    g_string_append_printf(line, word == words ? "%s" : " %s", quoted);
  }
  return g_string_free(line, FALSE);
}

static _Noreturn void die_unstarted(const char *program, int error) {
  if (error != ENOENT)
    die(STATUS_NOT_EXECUTABLE, "cannot run '%s': %s; name an executable file", program,
        strerror(error));
  bool is_here = g_file_test(program, G_FILE_TEST_IS_REGULAR);
  if (is_here && !strchr(program, '/'))
    die(STATUS_NOT_FOUND, "'%s' is not on PATH; write './%s'", program, program);
  if (is_here)
    die(STATUS_NOT_FOUND, "cannot run '%s': its interpreter is missing; install it", program);
  die(STATUS_NOT_FOUND, "cannot run '%s': command not found; check its name and path", program);
}

static uint64_t now(void) { return (uint64_t)g_get_monotonic_time() * 1000; }

static void execute(struct run *run, const char *runtime) {
  struct preload preload;
  int error = preload_open(&preload, runtime);
  if (error) {
    remove_segment_folder(run->segment_folder);
    die(STATUS_FAILED, "cannot link to the runtime: %s; set TMPDIR to a writable folder",
        strerror(error));
  }
  g_auto(GStrv) environment = preload_environment(&preload, run->segment_folder);
  run->facts.start_time = now();
  error = child_run(run->command, environment, &run->wait_status);
  run->facts.end_time = now();
  preload_close(&preload);
  if (error) {
    remove_segment_folder(run->segment_folder);
    die_unstarted(run->command[0], error);
  }
  run->facts.exit_status = WIFEXITED(run->wait_status) ? WEXITSTATUS(run->wait_status) : 0;
  run->facts.signal = WIFSIGNALED(run->wait_status) ? WTERMSIG(run->wait_status) : 0;
}

static void summarize(const struct run *run) {
  char *error = NULL;
  sqlite3 *profile = profile_open(run->target, &error);
  if (profile) report_write_summary(stderr, profile, &error);
  if (error) say("%s", error);
  free(error);
  sqlite3_close(profile);
  g_autofree char *word = shell_word(run->output);
  say("wrote %s; see 'parlance report' or 'parlance html'", word);
}

static bool write_profile(const struct run *run) {
  char *error = NULL;
  if (!merge_segments(run->segment_folder, &run->facts, run->target, &error)) {
    say("%s; the measurements are kept in '%s'", error, run->segment_folder);
    free(error);
    return false;
  }
  remove_segment_folder(run->segment_folder);
  summarize(run);
  return true;
}

static int profile_command(int argc, char **argv) {
  const char *output = NULL;
  const struct option_slot slots[] = {{"output", 'o', &output}, {NULL}};
  struct run run = {.command = options_with_command(&run_command, slots, argc, argv)};
  run.output = output ? g_strdup(output) : default_output(run.command[0]);
  run.facts.command = shell_line(run.command);
  check_output(run.output);
  g_autofree char *runtime = preload_find_runtime();
  child_hold_signals();
  make_segment_folder(&run);
  execute(&run, runtime);
  if (!write_profile(&run) && run.wait_status == 0) exit(STATUS_FAILED);
  child_end_alike(run.wait_status);
}

const struct command run_command = {
    "run",
    "profile a command and its children",
    "[-o FILE] [--] COMMAND...\n\n"
    "The command keeps its input, output and exit status. A summary goes to standard error.\n\n"
    "  -o, --output FILE   the profile to write (default: PROGRAM" PROFILE_SUFFIX ")\n",
    profile_command,
};
