/* `parlance scale`: fits runs at several thread counts or sizes, and predicts others. */
#include "cli/launch/scale_runs.h"
#include "cli/profiles/guard.h"
#include "cli/profiles/saving.h"
#include "cli/usage/listing.h"
#include "cli/usage/message.h"
#include "nvmodel/profile/profile.h"
#include "nvmodel/profile/sharing.h"
#include "nvmodel/scaling/results.h"
#include "viewer/reports/scale/scale_plot.h"
#include "viewer/reports/scale/scale_report.h"

#define SIGNATURE                                                                                  \
  "<!doctype html>.{0,100}<title>Scaling .. Parlance|<svg [^\\n]*\\n<style>text\\{font:12px "      \
  "sans-serif;fill:#444;"

enum { TEXT_ROWS = 8, MOST_THREADS = 1 << 24, MOST_REPEATS = 1000 };

static const struct command_option threads_option = {
    .name = "threads",
    .value = "N,...",
    .help = "run with each as OMP_NUM_THREADS, or in place of {threads} if the command has that"};
static const struct command_option sizes_option = {
    .name = "sizes",
    .value = "SIZE,...",
    .help = "run with each in place of {size}; or the size of each profile"};
static const struct command_option repeat_option = {
    .name = "repeat", .value = "N", .help = "run each setting N times, and fit the median"};
static const struct command_option folder_option = {
    .name = "folder",
    .value = "DIR",
    .kind = VALUE_FOLDER,
    .help = "where the runs' profiles and output are kept (default: PROGRAM-scale-N)"};
static const struct command_option predict_threads_option = {
    .name = "predict-threads", .value = "N,...", .help = "predict the time on these thread counts"};
static const struct command_option predict_size_option = {
    .name = "predict-size", .value = "SIZE,...", .help = "predict the time at these sizes"};
static const struct command_option view_option = {
    .name = "view",
    .value = "VIEW",
    .kind = VALUE_CHOICE,
    .views = scale_views,
    .help = "the table to print, where text without it has all"};
static const struct command_option output_option =
    FILE_OUTPUT("also write the plots, as a .svg or .html file");

static bool is_amount(const char *word, bool is_whole) {
  if (is_whole) return g_ascii_string_to_unsigned(word, 10, 1, MOST_THREADS, NULL, NULL);
  char *end;
  double value = g_ascii_strtod(word, &end);
  return g_ascii_isdigit(*word) && !*end && value > 0 && value < 1e30;
}

/* NULL if the option was not given. */
static char **list_of(const struct arguments *arguments, const struct command_option *option,
                      bool is_whole) {
  const char *text = option_text(arguments, option);
  char **words = text ? g_strsplit(text, ",", 0) : NULL;
  for (char **word = words; word && *word; word++)
    if (!is_amount(*word, is_whole))
      die(STATUS_USAGE, "--%s takes %snumbers above 0, such as 2,4,8, not '%s'", option->name,
          is_whole ? "whole " : "", text);
  return words;
}

static GArray *numbers_of(const struct arguments *arguments, const struct command_option *option,
                          bool is_whole) {
  g_auto(GStrv) words = list_of(arguments, option, is_whole);
  GArray *numbers = g_array_new(FALSE, FALSE, sizeof(double));
  for (char **word = words; word && *word; word++)
    g_array_append_vals(numbers, &(double){g_ascii_strtod(*word, NULL)}, 1);
  return numbers;
}

static int repeats_of(const struct arguments *arguments) {
  const char *text = option_text(arguments, &repeat_option);
  guint64 repeats = 1;
  if (text && !g_ascii_string_to_unsigned(text, 10, 1, MOST_REPEATS, &repeats, NULL))
    die(STATUS_USAGE, "--repeat takes a number from 1 to %d, not '%s'", MOST_REPEATS, text);
  return (int)repeats;
}

static GPtrArray *read_profiles(const struct arguments *arguments, char **sizes) {
  char **paths = arguments->operands;
  for (const struct command_option *const *option =
           OPTIONS(&threads_option, &repeat_option, &folder_option);
       *option; option++)
    if (option_is_given(arguments, *option))
      die(STATUS_USAGE, "--%s is for running a command; leave it out with profiles",
          (*option)->name);
  if (sizes && g_strv_length(sizes) != g_strv_length(paths))
    die(STATUS_USAGE, "--sizes needs one size for each of the %u profiles, in their order",
        g_strv_length(paths));
  GPtrArray *runs = g_ptr_array_new_with_free_func(observation_free);
  for (int i = 0; paths[i]; i++) scale_runs_add(runs, paths[i], sizes ? sizes[i] : NULL);
  return runs;
}

/* What cannot be fitted is refused before anything runs. */
static void check_plan(const struct scale_plan *plan, struct scaling_targets targets) {
  bool has_threads = plan->threads && plan->threads[1], has_sizes = plan->sizes && plan->sizes[1];
  if (!has_threads && (targets.threads->len || !has_sizes))
    die(STATUS_USAGE,
        "too few runs to fit; give two or more thread counts, as in --threads 1,2,4%s",
        targets.threads->len ? "" : ", or two or more --sizes, or name profiles");
  if (!has_sizes && targets.sizes->len)
    die(STATUS_USAGE,
        "too few runs to predict a size; give two or more, as in --sizes 100,200,400");
}

static GPtrArray *gather_runs(const struct arguments *arguments, struct scaling_targets targets) {
  g_auto(GStrv) threads = list_of(arguments, &threads_option, true);
  g_auto(GStrv) sizes = list_of(arguments, &sizes_option, false);
  const char *first = arguments->operands[0];
  if (g_str_has_suffix(first, PROFILE_SUFFIX) || guard_is_profile(first))
    return read_profiles(arguments, sizes);
  struct scale_plan plan = {arguments->operands, threads, sizes, repeats_of(arguments),
                            option_text(arguments, &folder_option)};
  check_plan(&plan, targets);
  return scale_runs_make(&plan);
}

static int save_plots(sqlite3 *results, const char *path) {
  struct draft draft;
  draft_begin(&draft, "no memory for the plots; leave out -o");
  char *error = NULL;
  sharing_define_functions(results);
  if (sqlite3_exec(results, "UPDATE study SET command = without_arguments(command, NULL)", NULL,
                   NULL, NULL) != SQLITE_OK)
    die(STATUS_FAILED, "cannot make the plots: %s", sqlite3_errmsg(results));
  if (!(g_str_has_suffix(path, ".svg") ? scale_plot_write_svg
                                       : scale_plot_write_html)(draft.out, results, &error))
    die(STATUS_FAILED, "%s", error);
  draft_leave_out_homes(&draft);
  return draft_save(&draft, (struct destination){path, SIGNATURE, NULL,
                                                 "names and paths, but no host or arguments"});
}

static int scale(const struct arguments *arguments) {
  struct report_request request = listing_request(arguments, TEXT_ROWS);
  if (option_is_given(arguments, &view_option))
    request.view = &scale_views[option_choice(arguments, &view_option)];
  const char *plots = option_text(arguments, &output_option);
  if (plots && !g_str_has_suffix(plots, ".svg") && !g_str_has_suffix(plots, ".html"))
    die(STATUS_USAGE, "'%s' names no format; end it in .svg or .html", plots);
  const char *objection = plots ? guard_objection(plots, SIGNATURE) : NULL;
  if (objection) die_unwritable(plots, objection);
  g_autoptr(GArray) threads = numbers_of(arguments, &predict_threads_option, true);
  g_autoptr(GArray) sizes = numbers_of(arguments, &predict_size_option, false);
  struct scaling_targets targets = {threads, sizes};
  g_autoptr(GPtrArray) runs = gather_runs(arguments, targets);
  char *error = NULL;
  sqlite3 *results = scaling_results(runs, targets, &error);
  if (!results || !scale_report_write(stdout, stderr, results, &request, &error))
    die(STATUS_FAILED, "%s", error);
  int status = finish_output();
  if (plots && !status) status = save_plots(results, plots);
  sqlite3_close(results);
  return status;
}

const struct command scale_command = {
    .name = "scale",
    .summary = "show what stops scaling, and predict more threads or larger problems",
    .synopsis = "[OPTIONS] (FILE... | -- COMMAND...)",
    .description =
        "Runs the command at each thread count and size, or reads profiles of such runs. "
        "Ranks count as threads. Runs with more threads than processors are shown, but "
        "not fitted.",
    .operands = OPERANDS_SEVERAL,
    .operand_kind = VALUE_PROFILE,
    .operand_meaning = "profiles, or a command",
    .options = OPTIONS(&threads_option, &sizes_option, &repeat_option, &folder_option,
                       &predict_threads_option, &predict_size_option, &view_option, &format_option,
                       &top_option, &output_option),
    .examples = DEFINITIONS(
        {"parlance scale --threads 1,2,4 --predict-threads 8,16 -- ./solver",
         "see what will stop scaling"},
        {"parlance scale --sizes 50,100 --predict-size 800 -- ./solver {size}",
         "predict a larger problem"},
        {"parlance scale one.parlance two.parlance -o scaling.svg", "plot runs that you have"}),
    .run = scale,
};
