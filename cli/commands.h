/* The subcommands. Each takes its own name in argv[0], and returns the exit status. */
#ifndef PARLANCE_CLI_COMMANDS_H
#define PARLANCE_CLI_COMMANDS_H

struct command {
  const char *name;
  const char *summary;
  const char *usage; /* what follows the name, then a line for each option */
  int (*run)(int argc, char **argv);
};

extern const struct command array_command;
extern const struct command ask_command, diagnose_command;
extern const struct command build_command;
extern const struct command graph_command, html_command;
extern const struct command map_command;
extern const struct command merge_command;
extern const struct command report_command;
extern const struct command run_command;

#endif
