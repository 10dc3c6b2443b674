/* `parlance report`: prints one view of a profile. */
#include "cli/live/subject.h"
#include "cli/profiles/files.h"
#include "cli/usage/listing.h"
#include "cli/usage/message.h"

enum { TEXT_ROWS = 20 };

enum policy { POLICY_SPLIT, POLICY_MERGE };

static const struct command_option view_option = {.name = "view",
                                                  .value = "VIEW",
                                                  .kind = VALUE_CHOICE,
                                                  .views = profile_views,
                                                  .help = "what the rows are"};
static const struct command_option policy_option = {
    .name = "policy",
    .value = "POLICY",
    .kind = VALUE_CHOICE,
    .choices = CHOICES([POLICY_SPLIT] = "split", [POLICY_MERGE] = "merge"),
    .help = "whether time that several arrays share is split among them, or has a row of its own"};
static const struct command_option level_option = {
    .name = "level",
    .value = "LEVEL",
    .choices = CHOICES("source", "runtime", "machine"),
    .help = "each array's costs at one level: source, runtime or machine; or the sentences of a "
            "level that the program declared"};

/* Only the array view splits costs among its rows, so the others are the same under each policy. */
static const struct view *choose_view(const struct arguments *arguments, const char *level) {
  const struct view *view = &profile_views[option_choice(arguments, &view_option)];
  if (option_choice(arguments, &policy_option) == POLICY_MERGE && view == profile_views)
    view = &merged_view;
  if (level && view != profile_views)
    die(STATUS_USAGE, "--level peels back the split array view; leave out %s",
        view == &merged_view ? "--policy" : "--view");
  return level ? view_at_level(level) : view;
}

static int report(const struct arguments *arguments) {
  struct report_request request = listing_request(arguments, TEXT_ROWS);
  request.level = option_text(arguments, &level_option);
  request.view = choose_view(arguments, request.level);
  sqlite3 *profile = subject_open(arguments);
  char *error = NULL;
  bool is_written = report_write_profile(stdout, stderr, profile, &request, &error);
  return files_finish(profile, is_written, error);
}

const struct command report_command = {
    .name = "report",
    .summary = "print a view of a profile",
    .synopsis = "[FILE] [OPTIONS]",
    .description = "Text shows the first 20 rows.",
    .operands = OPERANDS_PROFILE,
    .options = OPTIONS(&view_option, &policy_option, &level_option, &format_option, &sort_option,
                       &top_option, &pid_option),
    .examples = DEFINITIONS({"parlance report", "list the costliest arrays in the newest profile"},
                            {"parlance report solver.parlance --view loops --format csv",
                             "print every loop for a spreadsheet"}),
    .run = report,
};
