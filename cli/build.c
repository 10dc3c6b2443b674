/* `parlance build`: runs a build with the compilers on PATH wrapped. */
#include "cli/options.h"
#include "instrumenter/wrapper/wrapper.h"

#include <stddef.h>

static int build(int argc, char **argv) {
  const struct option_slot none[] = {{NULL}};
  char **command = options_with_command(&build_command, none, argc, argv);
  return wrapper_build(argc - (int)(command - argv), command);
}

const struct command build_command = {
    "build",
    "run a build with the compilers on PATH wrapped",
    "[--] COMMAND...\n\n"
    "For builds that ignore CC, as in: parlance build make -j4\n",
    build,
};
