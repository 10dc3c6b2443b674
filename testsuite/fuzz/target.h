/* A parser, as libFuzzer and the replay of saved inputs both call it. */
#ifndef PARLANCE_TESTSUITE_FUZZ_TARGET_H
#define PARLANCE_TESTSUITE_FUZZ_TARGET_H

#include <glib.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <stdio.h>

/* Each says whether the parser accepted the input, and aborts if it broke a promise. Unless
 * `is_thorough`, it leaves out the slow steps that are mostly SQLite's. */
typedef bool target_function(GBytes *input, bool is_thorough);
target_function take_tables, take_segment, take_line_program, take_question, take_command,
    take_rule;

struct target {
  const char *name;
  target_function *take;
  bool is_binary;
};

/* Moves to an empty folder, which is removed at exit. `subject` is the folder of subject.sh. */
const struct target *target_start(const char *name, const char *subject);

/* The path of one of the subject's files, for g_free(). */
char *subject_path(const char *name);
GBytes *read_bytes(const char *path);
void write_bytes(const char *path, GBytes *bytes);
/* Up to the first NUL, for g_free(). */
char *text_of(GBytes *input);
sqlite3 *open_profile(const char *path);
/* A stream that keeps nothing. */
FILE *nowhere(void);

#endif
