/* `parlance array`: explains one array. */
#include "cli/live/subject.h"
#include "cli/profiles/files.h"
#include "cli/usage/listing.h"
#include "cli/usage/message.h"
#include "cli/usage/options.h"
#include "viewer/reports/array/array_report.h"

static int array(const struct arguments *arguments) {
  const char *file = arguments->profile, *name = arguments->operands[0];
  enum report_format format = listing_format(arguments);
  if (!file && files_is_profile(name))
    die(STATUS_USAGE, "name an array after '%s'; 'parlance report' lists them", name);
  sqlite3 *profile = subject_open(arguments);
  char *error = NULL;
  bool is_written = array_report_write(stdout, profile, name, format, &error);
  return files_finish(profile, is_written, error);
}

const struct command array_command = {
    .name = "array",
    .summary = "explain one array: its loops, fields, pages and owners",
    .synopsis = "[FILE] NAME [OPTIONS]",
    .description =
        "NAME is an array's name, or any end of it that fits no other. CSV has only its loops.",
    .operands = OPERANDS_PROFILE_AND_WORD,
    .operand_kind = VALUE_ARRAY,
    .operand_meaning = "one array's name",
    .options = OPTIONS(&format_option, &pid_option),
    .examples =
        DEFINITIONS({"parlance array weight", "explain mesh.weight, from the newest profile"}),
    .run = array,
};
