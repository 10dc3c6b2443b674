/* `parlance map`: prints the static tables in a binary. */
#include "cli/profiles/files.h"
#include "cli/usage/listing.h"
#include "nvmodel/merge/binary_map.h"

static const struct command_option view_option = {.name = "view",
                                                  .value = "VIEW",
                                                  .kind = VALUE_CHOICE,
                                                  .views = binary_views,
                                                  .help = "the table to print"};

static int map(const struct arguments *arguments) {
  struct report_request request = listing_request(arguments, 0);
  request.view = &binary_views[option_choice(arguments, &view_option)];
  char *error = NULL;
  sqlite3 *tables = binary_map_open(arguments->operands[0], &error);
  bool is_written = tables && report_write_map(stdout, stderr, tables, &request, &error);
  return files_finish(tables, is_written, error);
}

const struct command map_command = {
    .name = "map",
    .summary = "print the static tables in a binary",
    .synopsis = "BINARY [OPTIONS]",
    .description =
        "BINARY is a program, shared library or object file that was built through parlance.",
    .operands = OPERANDS_ONE,
    .operand_kind = VALUE_FILE,
    .operand_meaning = "a program, library or object",
    .options = OPTIONS(&view_option, &format_option, &sort_option, &top_option),
    .examples = DEFINITIONS(
        {"parlance map ./solver", "say which files were instrumented, and why others were not"}),
    .run = map,
};
