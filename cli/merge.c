/* `parlance merge`: joins segments that were gathered by hand. */
#include "cli/commands.h"
#include "cli/message.h"

static int merge(int argc, char **argv) {
  (void)argc, (void)argv;
  die(STATUS_USAGE, "name a folder of segments");
}

const struct command merge_command = {"merge", "join segments into a profile", "FOLDER...\n",
                                      merge};
