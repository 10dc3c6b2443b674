/* `parlance map`: prints the static tables in a binary. */
#include "cli/listing.h"
#include "cli/message.h"
#include "nvmodel/binary_map.h"

static int map(int argc, char **argv) {
  struct report_request request;
  const char *file = listing_parse(&map_command, binary_views, 0, argc, argv, &request);
  if (!file) die(STATUS_USAGE, "map needs a program, library or object: parlance map BINARY");
  char *error = NULL;
  sqlite3 *tables = binary_map_open(file, &error);
  if (!tables || !report_write_map(stdout, stderr, tables, &request, &error))
    die(STATUS_FAILED, "%s", error);
  int status = finish_output();
  sqlite3_close(tables);
  return status;
}

const struct command map_command = {
    "map",
    "print the static tables in a binary",
    "BINARY [OPTIONS]\n\n"
    "BINARY is a program, shared library or object file that was built through parlance.\n\n"
    "  --view VIEW       units (default), nouns, verbs or mappings\n" LISTING_USAGE,
    map,
};
