/* `parlance build`: runs a build with the compilers on PATH wrapped. */
#include "cli/usage/options.h"
#include "instrumenter/wrapper/wrapper.h"

static int build(const struct arguments *arguments) { return wrapper_build(arguments->operands); }

const struct command build_command = {
    .name = "build",
    .summary = "run a build with the compilers on PATH wrapped",
    .synopsis = "[--] COMMAND...",
    .description =
        "For builds that ignore CC. A compiler that is called by its full path is not wrapped.",
    .operands = OPERANDS_COMMAND,
    .examples = DEFINITIONS(
        {"parlance build make -j4", "build with probes, whatever the Makefile calls its compiler"}),
    .run = build,
};
