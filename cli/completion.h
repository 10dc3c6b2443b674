/* `parlance --complete WORD...`: tells the scripts in usage/shells/ what may come at the cursor. */
#ifndef PARLANCE_CLI_COMPLETION_H
#define PARLANCE_CLI_COMPLETION_H

/* WORDS are those after `parlance`, still quoted, of which the last ends at the cursor. Prints
 * lines of tab-separated fields, and returns the exit status:
 *
 *   word     TEXT  [MEANING]   a candidate, without the `--option=` in front of it
 *   files    GLOB              the shell is to offer such files, and folders
 *   folders
 *   command  N                 another program's command line starts at word N, counted from 1 */
int completion_print(char **words);

#endif
