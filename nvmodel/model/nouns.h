/* The source files and nouns of a run, each once, however many units and processes have it. */
#ifndef PARLANCE_NVMODEL_MODEL_NOUNS_H
#define PARLANCE_NVMODEL_MODEL_NOUNS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct source_file {
  uint32_t id;
  const char *path;
  const char *shown_path; /* unique, even if two folders each compiled a `main.c` */
  char *text;             /* NULL unless it was found as it was compiled */
  GPtrArray *scopes;      /* the nouns that static tables place in it */
  const char *origin;     /* where `text` was read */
  bool was_sought;        /* on the disk */
};

/* The first three are those of table_scope_kind. */
enum noun_kind {
  NOUN_FUNCTION,
  NOUN_LOOP,
  NOUN_CONSTRUCT,
  NOUN_ARRAY,
  NOUN_FILE,
  NOUN_LOCK,
  NOUN_COMMUNICATOR,
  NOUN_WINDOW,
  NOUN_PHASE,
  NOUN_SENTENCE,
  NOUN_EVENT,
};

struct noun {
  uint32_t id;
  enum noun_kind kind;
  const char *name;
  struct source_file *file;
  uint32_t line, last_line;
  const struct noun *parent;
  const struct noun *function; /* a function's is itself */
  const char *library;
  const char *level, *verb; /* of a sentence; interned */
  bool counts_entries, counts_iterations;
  /* A loop that clean code may have run, and that no probe has seen, has no known counts. */
  bool may_run_clean, is_counted;
  bool is_listed;         /* among its file's scopes */
  bool is_uninstrumented; /* the user's code, in a file without probes */
  /* The first unit that has it, and that table's facts about it. */
  const struct unit *unit;
  const struct table_fact *facts;
  uint32_t fact_count;
};

/* A line of source, with the innermost function, loop or construct there. Any part may be absent.
 */
struct position {
  const struct noun *scope;
  struct source_file *file;
  uint32_t line;
};

/* Ids count from one, in the order of the arrays. */
struct nouns {
  GPtrArray *files, *all;
  GHashTable *files_by_key, *shown_paths, *scopes_by_key;
  GStringChunk *strings;
};

struct nouns *nouns_new(void);
void nouns_free(struct nouns *nouns);

/* One copy of the text, which lives as long as the nouns. */
const char *nouns_intern(struct nouns *nouns, const char *text);
/* Files of one name and content are one file, by whatever path units reach them. A `hash` of zero
 * means that the content is unknown. */
struct source_file *nouns_file(struct nouns *nouns, const char *path, uint64_t hash);
/* Adds a noun like `pattern`. */
struct noun *nouns_add(struct nouns *nouns, struct noun pattern);
/* Finds or adds a noun like `pattern`. `duplicate` tells apart scopes that are otherwise alike. */
struct noun *nouns_scope(struct nouns *nouns, struct noun pattern, unsigned duplicate);

const char *noun_kind_name(enum noun_kind kind);
/* `fill` for `Grid::fill`. */
const char *unqualified(const char *name);
/* `a.c` for `src/a.c`. */
const char *file_name(const char *path);

#endif
