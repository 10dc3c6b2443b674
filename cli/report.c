/* `parlance report`: prints one view of a profile. */
#include "cli/files.h"
#include "cli/listing.h"
#include "cli/message.h"

#include <glib.h>

enum { TEXT_ROWS = 20 };

static int report(int argc, char **argv) {
  struct report_request request;
  const char *file = listing_parse(&report_command, profile_views, TEXT_ROWS, argc, argv, &request);
  g_autofree char *path = files_choose_profile(file);
  sqlite3 *profile = files_open_profile(path);
  char *error = NULL;
  if (!report_write_profile(stdout, stderr, profile, &request, &error))
    die(STATUS_FAILED, "%s", error);
  int status = finish_output();
  sqlite3_close(profile);
  return status;
}

const struct command report_command = {
    "report",
    "print a view of a profile",
    "[FILE] [OPTIONS]\n\n"
    "Without FILE, reads the newest profile in this folder. Text shows the first 20 rows.\n\n"
    "  --view VIEW       arrays (default), fields, loops, constructs, functions, threads,\n"
    "                    waits, files, messages, phases or sentences\n"
    "  --policy POLICY   time that several arrays share: split (default) it, or merge them in a "
    "row\n"
    "  --level LEVEL     each array's costs at one level: source, runtime or machine;\n"
    "                    or the sentences of a level that the program declared\n" LISTING_USAGE,
    report,
};
