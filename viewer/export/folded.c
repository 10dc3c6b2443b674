/* Writes folded stacks. */
#include "viewer/export/format.h"

#include <string.h>

static bool write_folded(sqlite3 *profile, const struct export_request *request, char **error) {
  (void)profile, (void)request;
  *error = strdup("folded stacks are not written yet");
  return false;
}

const struct export_format folded_format = {
    .name = "folded", .suffix = ".folded", .takes_metric = true, .write = write_folded};
