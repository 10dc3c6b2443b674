/* `parlance array`: explains one array. */
#include "cli/files.h"
#include "cli/listing.h"
#include "cli/message.h"
#include "cli/options.h"
#include "viewer/array_report.h"

#include <glib.h>

static int array(int argc, char **argv) {
  const char *format_name = "text", *file;
  const struct option_slot slots[] = {{"format", 0, &format_name, NULL}, {NULL}};
  const char *name =
      options_with_word(&array_command, slots, argc, argv, "one array's name", &file);
  enum report_format format = listing_parse_format(format_name);
  if (!file && files_is_profile(name))
    die(STATUS_USAGE, "name an array after '%s'; 'parlance report' lists them", name);
  g_autofree char *path = files_choose_profile(file);
  sqlite3 *profile = files_open_profile(path);
  char *error = NULL;
  if (!array_report_write(stdout, profile, name, format, &error)) die(STATUS_FAILED, "%s", error);
  int status = finish_output();
  sqlite3_close(profile);
  return status;
}

const struct command array_command = {
    "array",
    "explain one array: its loops, fields, pages and owners",
    "[FILE] NAME [OPTIONS]\n\n"
    "NAME is an array's name, or any end of it that fits no other. Without FILE, reads the newest\n"
    "profile in this folder.\n\n"
    "  --format FORMAT   text (default), json, or csv for its loops\n",
    array,
};
