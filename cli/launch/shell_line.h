/* The command that a profile records. */
#ifndef PARLANCE_CLI_LAUNCH_SHELL_LINE_H
#define PARLANCE_CLI_LAUNCH_SHELL_LINE_H

/* As the user would type it, but for passwords and keys. For g_free. */
char *shell_line(char **words);

#endif
