/* Sets the commands' descriptions in roff, with what only the manual page says. */
#include "cli/manual.h"

#include "cli/commands/table.h"
#include "cli/usage/help.h"
#include "cli/usage/message.h"

#include <stdio.h>

static const char introduction[] =
    "Parlance profiles C, C++ and Fortran programs that use OpenMP, threads or MPI, and gives "
    "their costs in terms of their own arrays and loops. Put parlance in front of the compiler, "
    "run the program under 'parlance run', and read the profile with the other commands. A figure "
    "that is only an estimate is marked with ~.";

static const char compiling[] =
    "A link to parlance that is named parlance-X or X wraps the compiler X on PATH, for builds "
    "where CC must be one word. With CMake, set CMAKE_C_COMPILER_LAUNCHER and "
    "CMAKE_CXX_COMPILER_LAUNCHER to parlance. A file that cannot be instrumented is compiled as it "
    "is, and 'parlance map' says why.";

static const struct definition variables[] = {
    {"PARLANCE_EXCLUDE_FILES, PARLANCE_EXCLUDE_FUNCTIONS",
     "globs of the files and functions to compile without probes, separated by commas, single "
     "colons or line ends"},
    {"PARLANCE_STRICT", "if 1, it is an error that a file or function cannot be instrumented"},
    {"PARLANCE_TIME_LIMIT", "the seconds that instrumenting one file may take (default: 120)"},
    {"PARLANCE_PORTABLE", "if 1, probes are plain C, without inline assembly"},
    {"PARLANCE_KEEP", "a folder in which to keep each compilation's temporary files"},
    {"PARLANCE_PASS", "the path of another parlance-pass"},
    {"PARLANCE_SOURCE_PATH", "folders in which to look for sources, with colons between them"},
    {"PARLANCE_DEBUG_PATH", "folders of separate debug files, with colons between them"},
    {"PARLANCE_BUDGET", "the default of --budget, as a share such as 0.03"},
    {"PARLANCE_EXACT", "if 1, the same as --exact"},
    {"PARLANCE_TRACE", "set by --trace: the events that each process may keep"},
    {"PARLANCE_KERNEL", "set by --kernel"},
    {"PARLANCE_COUNTERS", "set by --event: the events, as perf knows them"},
    {"PARLANCE_PID", "set for the command of --then: the run"},
    {"PARLANCE_VALUE", "set for the command of --then: the question's answer"},
    {"PARLANCE_SNAPSHOT", "set for the command of --then: the profile so far"},
    {"PARLANCE_NO_PERF", "if 1, perf events are not used, and page faults per array are estimates"},
    {"PARLANCE_LOG", "a file to which the runtime appends a line for each step of its life"},
    {"PARLANCE_PLAIN_FLAGS", "set by 'parlance fix': compile without probes, and add these flags"},
    {"PARLANCE_SEGMENTS", "set by 'parlance run': the folder in which each process records"},
    {"PARLANCE_SEGMENTS_FALLBACK",
     "set by 'parlance run': the same, for hosts that lack that folder"},
    {"PARLANCE_HOST", "set by 'parlance run': the host that it is on"},
    {"TMPDIR", "where temporary files go"},
    {"COLUMNS", "the width that tables fit"},
    {"NO_COLOR", "if set, a terminal gets no colours"},
    {NULL},
};

static const struct definition files[] = {
    {"PROGRAM.parlance", "a profile, which is an SQLite database"},
    {"~/.local/state/parlance", "the measurements of runs in progress; 'parlance merge' reads "
                                "those that a killed run leaves; XDG_STATE_HOME moves them"},
    {"/var/tmp/parlance-runs-UID",
     "the same, if the home will not do; after it come /tmp and /dev/shm"},
    {"~/.local/share/parlance", "the compiler shims of 'parlance build'; XDG_DATA_HOME moves them"},
    {"PREFIX/lib/parlance/parlance-pass", "the instrumenter, found from PREFIX/bin/parlance"},
    {"PREFIX/lib/parlance/parlance-patcher", "makes the patches of 'parlance diagnose'"},
    {"PREFIX/lib/parlance/parlance-fortran-patcher", "makes those for Fortran"},
    {"PREFIX/lib/parlance/parlance-calibration", "measures the machine"},
    {"~/.cache/parlance/machine-HOST", "what it measured; remove it to measure again"},
    {"PREFIX/lib/parlance/libmaprt.so", "the runtime that 'parlance run' preloads"},
    {NULL},
};

/* So that what is copied from the page can be typed. */
static const char *const escapes[128] = {
    ['-'] = "\\-",   ['\\'] = "\\e",  ['\''] = "\\(aq", ['"'] = "\\(dq",
    ['~'] = "\\(ti", ['^'] = "\\(ha", ['`'] = "\\(ga"};

/* BEFORE and AFTER are roff. */
static void print_text(const char *before, const char *text, const char *after) {
  printf("%s\\&", before);
  for (const unsigned char *at = (const unsigned char *)text; *at; at++)
    if (*at < G_N_ELEMENTS(escapes) && escapes[*at])
      fputs(escapes[*at], stdout);
    else
      putchar(*at);
  printf("%s\n", after);
}

static void print_definitions(const char *heading, const struct definition *list) {
  fputs(heading, stdout);
  for (; list && list->term; list++) {
    print_text(".TP\n\\fB", list->term, "\\fR");
    print_text("", list->meaning, "");
  }
}

static void print_command(const struct command *command) {
  g_autofree char *usage = g_strdup_printf("parlance %s %s", command->name, command->synopsis);
  g_autofree char *description = help_description(command);
  g_autofree struct definition *options = help_options(command);
  printf(".SS %s\n", command->name);
  print_text("\\fB", usage, "\\fR");
  print_text(".PP\n", description, "");
  print_definitions("", command->terms);
  print_definitions("", options);
  for (const struct definition *example = command->examples; example->term; example++) {
    print_text(".PP\nTo ", example->meaning, ":");
    print_text(".IP\n.EX\n", example->term, "\n.EE");
  }
}

int manual_print(void) {
  puts(".TH PARLANCE 1 \"\" \"Parlance " PARLANCE_VERSION "\" \"User Commands\"\n"
       ".nr HY 0\n.nh\n.ds AD l\n.ad l\n"
       ".SH NAME\nparlance \\- tell which arrays a program spends its time on");
  print_definitions(".SH SYNOPSIS\n", help_usages);
  print_text(".SH DESCRIPTION\n", introduction, "");
  print_text(".PP\n", compiling, "");
  puts(".SH COMMANDS");
  for (const struct command *const *command = commands; *command; command++)
    print_command(*command);
  print_definitions(".SH EXIT STATUS\n", help_statuses);
  print_definitions(".SH ENVIRONMENT\n", variables);
  print_definitions(".SH FILES\n", files);
  print_definitions(".SH EXAMPLES\n", help_examples);
  puts(".SH SEE ALSO\n.BR gcc (1),\n.BR clang (1),\n.BR dot (1),\n.BR perf_event_open (2)");
  return finish_output();
}
