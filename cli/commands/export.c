/* `parlance export`: writes a profile in another tool's format. */
#include "cli/live/subject.h"
#include "cli/profiles/saving.h"
#include "cli/usage/message.h"
#include "cli/usage/options.h"
#include "instrumenter/wrapper/system/scratch.h"
#include "nvmodel/definitions/metrics.h"
#include "nvmodel/diagnosis/search.h"
#include "viewer/export/format.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CONTENTS "names and paths, but no host or arguments"
#define NAME_OF(name, ...) #name,
#define DEFINITION_OF(name, meaning) {#name, meaning},

static const struct command_option to_option = {
    .name = "to",
    .value = "FORMAT",
    .choices = (const char *const[]){EACH_EXPORT_FORMAT(NAME_OF) NULL},
    .help = "one of the formats above (default: the one that OUT's suffix names)"};
static const struct command_option output_option =
    FILE_OUTPUT("what to write, or - for standard output (default: FILE with the format's suffix)");
static const struct command_option metric_option = {
    .name = "metric",
    .value = "METRIC",
    .kind = VALUE_CHOICE,
    .choices = CHOICES(EXPORTED_METRICS),
    .help = "the figure that folded holds, or that pprof and speedscope show first"};
static const struct command_option rules_option = {.name = "rules",
                                                   .value = "DIR",
                                                   .kind = VALUE_FOLDER,
                                                   .help =
                                                       "for sarif, add the *.rule files in DIR"};

static const struct export_format *choose_format(const char *name, const char *output) {
  const struct export_format *format = name     ? export_format_named(name)
                                       : output ? export_format_of_path(output)
                                                : NULL;
  if (format) return format;
  g_autofree char *names = command_list_choices(&to_option, "");
  if (name) die(STATUS_USAGE, "'%s' is no format; --to takes %s", name, names);
  die(STATUS_USAGE, "name a format with --to: %s", names);
}

static int save_file(sqlite3 *profile, const struct export_format *format,
                     struct export_request request, const char *path) {
  struct draft draft;
  draft_begin(&draft, "no memory for the export; use 'parlance report'");
  request.out = draft.out;
  char *error = NULL;
  if (!format->write(profile, &request, &error)) die(STATUS_FAILED, "%s", error);
  bool quotes = format->quotes_source;
  struct destination destination = {path, format->signature, quotes ? subject_file() : NULL,
                                    quotes ? "lines of source code, " CONTENTS : CONTENTS};
  return draft_save(&draft, destination);
}

/* Renaming replaces nothing but an empty folder. */
static int save_folder(sqlite3 *profile, const struct export_format *format,
                       struct export_request request, const char *name) {
  g_autofree char *path = g_canonicalize_filename(name, NULL);
  g_autofree char *parent = g_path_get_dirname(path);
  g_autofree char *draft = g_build_filename(parent, DRAFT_PATTERN, NULL);
  request.folder = g_mkdtemp_full(draft, ACCESSPERMS);
  if (!request.folder) die_unwritable(name, strerror(errno));
  char *error = NULL;
  signal(SIGXFSZ, SIG_IGN);
  bool is_written = format->write(profile, &request, &error);
  if (is_written && rename(draft, path) == 0) {
    say("wrote %s; it holds " CONTENTS, name);
    return 0;
  }
  int cause = errno;
  scratch_remove(draft);
  if (!is_written) die(STATUS_FAILED, "%s", error);
  if (cause == ENOTEMPTY || cause == EEXIST || cause == ENOTDIR)
    die(STATUS_FAILED, "'%s' exists; remove it, or choose another folder with -o", name);
  die_unwritable(name, strerror(cause));
}

static void check_options(const struct arguments *arguments, const struct export_format *format) {
  if (option_is_given(arguments, &metric_option) && !format->takes_metric)
    die(STATUS_USAGE, "%s has no choice of metric; leave out --metric", format->name);
  if (option_is_given(arguments, &rules_option) && !format->needs_diagnosis)
    die(STATUS_USAGE, "%s holds no findings; leave out --rules", format->name);
  if (g_strcmp0(option_text(arguments, &output_option), "-") != 0) return;
  if (format->is_folder)
    die(STATUS_USAGE, "%s is a folder of files; name one with -o", format->name);
  if (format->is_binary && isatty(STDOUT_FILENO))
    die(STATUS_USAGE, "%s is not text; pipe it, or name a file with -o", format->name);
}

static int export(const struct arguments *arguments) {
  const char *output = option_text(arguments, &output_option);
  const struct export_format *format = choose_format(option_text(arguments, &to_option), output);
  g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
  struct export_request request = {
      .metric = metric_option.choices[option_choice(arguments, &metric_option)],
      .remarks = remarks};
  check_options(arguments, format);
  sqlite3 *profile = subject_open_for_sharing(
      arguments, format->places_sources ? SOURCE_PATHS_WHOLE : SOURCE_PATHS_FROM_HERE);
  g_autofree char *target = subject_output(output, format->suffix);
  char *error = NULL;
  if (format->needs_diagnosis &&
      !diagnosis_search(profile, option_text(arguments, &rules_option), &error))
    die(STATUS_FAILED, "%s", error);
  int status = (format->is_folder ? save_folder : save_file)(profile, format, request, target);
  for (guint i = 0; i < remarks->len; i++) say("%s", (const char *)remarks->pdata[i]);
  sqlite3_close(profile);
  return status;
}

const struct command export_command = {
    .name = "export",
    .summary = "write a profile in another tool's format",
    .synopsis = "[FILE] --to FORMAT [-o OUT] [OPTIONS]",
    .description = "A stack holds functions, loops and constructs, and ends in an array.",
    .operands = OPERANDS_PROFILE,
    .terms = (const struct definition[]){EACH_EXPORT_FORMAT(DEFINITION_OF){NULL, NULL}},
    .options = OPTIONS(&to_option, &output_option, &metric_option, &rules_option, &pid_option),
    .examples = DEFINITIONS({"parlance export solver.parlance --to pprof", "write solver.pb.gz"},
                            {"parlance export --to folded --metric stall_seconds -o -",
                             "print the stalls of the newest profile, for a flame graph"}),
    .run = export,
};
