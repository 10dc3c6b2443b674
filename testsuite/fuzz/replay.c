/* replay TARGET SUBJECT FILE...: gives saved inputs to a target, in any build. One named accept-*
 * must be accepted, one named refuse-* refused, and any other survived. Paths are absolute. */
#include "testsuite/fuzz/target.h"

int main(int argc, char **argv) {
  if (argc < 4) g_error("usage: replay TARGET SUBJECT FILE...");
  const struct target *target = target_start(argv[1], argv[2]);
  for (char **path = argv + 3; *path; path++) {
    g_autofree char *name = g_path_get_basename(*path);
    g_autoptr(GBytes) input = read_bytes(*path);
    g_printerr("%s/%s\n", target->name, name);
    bool is_accepted = target->take(input, true);
    if (g_str_has_prefix(name, is_accepted ? "refuse-" : "accept-"))
      g_error("it was %s", is_accepted ? "accepted" : "refused");
  }
  return 0;
}
