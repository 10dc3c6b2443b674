/* What the user asks of the wrapper through the environment. */
#ifndef PARLANCE_WRAPPER_INVOCATION_SETTINGS_H
#define PARLANCE_WRAPPER_INVOCATION_SETTINGS_H

#include <stdbool.h>

struct settings {
  char *pass;
  char **excluded_files;
  char **excluded_functions;
  const char *keep_folder; /* NULL unless temporary files are to be kept */
  double time_limit;       /* of one run of the pass, in seconds */
  bool is_strict;
  bool wants_portable_probes;
};

struct settings settings_read(void);

/* All of them but the pass, so that two texts are equal only if the settings are. */
char *settings_as_text(const struct settings *settings);

/* Splits at commas, line ends and single colons, so that `Grid::*` stays whole. LIST may be
 * NULL. */
char **settings_split_globs(const char *list);

/* A glob may match the path as typed, the absolute path, or the end of that after any slash. */
bool settings_exclude_file(const struct settings *settings, const char *path);

#endif
