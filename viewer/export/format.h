/* The formats of other tools that a profile can be written in. To add one, define NAME_format in a
 * file of its own and list it below. */
#ifndef PARLANCE_VIEWER_EXPORT_FORMAT_H
#define PARLANCE_VIEWER_EXPORT_FORMAT_H

#include <glib.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <stdio.h>

/* Each format's name, and what the help says of it. */
#define EACH_EXPORT_FORMAT(FORMAT)                                                                 \
  FORMAT(pprof, "stacks with every metric, and arrays, threads and ranks as labels")               \
  FORMAT(folded, "one line for each stack, for flame graphs")                                      \
  FORMAT(speedscope, "stacks with every metric, and each thread's")                                \
  FORMAT(callgrind, "calls and lines, for KCachegrind and callgrind_annotate")                     \
  FORMAT(sarif, "the findings, for code scanners and editors")                                     \
  FORMAT(perfetto, "the events of a run with --trace, for Perfetto")                               \
  FORMAT(otf2, "the same as an OTF2 archive, for Vampir and its kin")                              \
  FORMAT(wav, "the run as eight seconds of sound, with a tone for each verb")

struct export_request {
  FILE *out;          /* in memory, so that a failure leaves an earlier export as it was */
  const char *folder; /* in place of `out`: an empty draft, which is renamed once whole */
  GPtrArray *remarks; /* takes sentences, for g_free(), that the user is told at the end */
  const char *metric; /* one of EXPORTED_METRICS */
};

struct export_format {
  const char *name;
  const char *suffix;    /* of the default name, and by which a name tells its format */
  const char *signature; /* a regular expression for how its files begin, less any gzip */
  bool is_folder;
  bool is_binary; /* and so not for a terminal */
  bool quotes_source;
  bool places_sources; /* it keeps home folders out of their paths itself */
  bool takes_metric;
  bool needs_diagnosis; /* see nvmodel/diagnosis/search.h */
  /* On failure `*error` is one line, for free(). */
  bool (*write)(sqlite3 *profile, const struct export_request *request, char **error);
};

#define DECLARE_EXPORT_FORMAT(name, meaning) extern const struct export_format name##_format;
EACH_EXPORT_FORMAT(DECLARE_EXPORT_FORMAT)

/* Both return NULL if there is none. */
const struct export_format *export_format_named(const char *name);
const struct export_format *export_format_of_path(const char *path);

#endif
