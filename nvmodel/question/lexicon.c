/* Lists a profile's nouns, and chooses the ones that a typed name stands for. */
#include "nvmodel/question/lexicon.h"

#include "nvmodel/question/names.h"

#include <string.h>

/* A loop is known by its place, and a construct by its place or its directive. */
static const char terms_sql[] =
    "SELECT kind, name, id, sentence_verb FROM noun WHERE kind <> 'loop' "
    "UNION ALL SELECT kind, path || ':' || line, n.id, NULL FROM noun n "
    "  JOIN file f ON f.id = n.file "
    "  WHERE kind IN ('loop', 'construct') "
    "UNION ALL SELECT 'array', '(no array)', NULL, NULL "
    "UNION ALL SELECT 'field', name || '.' || field, id || ' ' || field, NULL "
    "  FROM (SELECT DISTINCT array, field FROM cost WHERE field NOT LIKE '(%') "
    "  JOIN noun ON id = array "
    "UNION ALL SELECT DISTINCT 'line', path || ':' || line, id || ' ' || line, NULL "
    "  FROM line_total JOIN file ON id = file";

static enum role role_of(const char *kind, const char *key) {
  static const char *const objects[] = {"file", "lock", "communicator", "window", NULL};
  if (strcmp(kind, "array") == 0) return key ? ROLE_ARRAY : ROLE_NO_ARRAY;
  if (strcmp(kind, "field") == 0) return ROLE_FIELD;
  if (strcmp(kind, "line") == 0) return ROLE_LINE;
  return g_strv_contains(objects, kind) ? ROLE_OBJECT : ROLE_SCOPE;
}

static void free_term(void *pointer) {
  struct term *term = pointer;
  g_free(term->kind);
  g_free(term->name);
  g_free(term->verb);
  g_free(term->key);
  g_free(term);
}

static void add_term(GPtrArray *terms, sqlite3_stmt *row) {
  const char *kind = (const char *)sqlite3_column_text(row, 0);
  const char *name = (const char *)sqlite3_column_text(row, 1);
  const char *key = (const char *)sqlite3_column_text(row, 2);
  if (!kind || !name) return;
  struct term term = {role_of(kind, key), g_strdup(kind), g_strdup(name),
                      g_strdup((const char *)sqlite3_column_text(row, 3)),
                      g_strdup(key ? key : "")};
  g_ptr_array_add(terms, g_memdup2(&term, sizeof term));
}

GPtrArray *lexicon_load(struct query *query) {
  sqlite3_stmt *statement = query_prepare(query, terms_sql);
  if (!statement) return NULL;
  g_autoptr(GPtrArray) terms = g_ptr_array_new_with_free_func(free_term);
  int status;
  while ((status = sqlite3_step(statement)) == SQLITE_ROW) add_term(terms, statement);
  return query_finish(query, statement, status) ? g_steal_pointer(&terms) : NULL;
}

static bool is_data(const struct term *term) {
  return term->role != ROLE_SCOPE && term->role != ROLE_LINE;
}

/* A piece of a word names only an array: `add`, if it was inlined away, must not pass for `matadd`.
 * Nor is a line's number or a directive's last word a name. */
static enum name_match match_term(const struct term *term, struct lookup lookup) {
  enum name_match match = name_match(term->name, lookup.typed);
  if (match == MATCH_WHOLE) return match;
  if (term->role == ROLE_NO_ARRAY) return MATCH_NONE;
  if (match == MATCH_SUFFIX && !(lookup.wants_data && term->role == ROLE_ARRAY)) return MATCH_NONE;
  bool is_placed = term->role == ROLE_LINE || strcmp(term->kind, "loop") == 0 ||
                   strcmp(term->kind, "construct") == 0;
  return is_placed && !strchr(lookup.typed, ':') ? MATCH_NONE : match;
}

/* So that `src*` means functions, a pattern fits a place only if it has the colon. */
static bool fits_term(const struct term *term, const char *pattern) {
  const char *colon = strrchr(term->name, ':');
  bool is_place = !is_data(term) && colon && g_ascii_isdigit(colon[1]);
  if (term->role == ROLE_NO_ARRAY || (is_place && !strchr(pattern, ':'))) return false;
  return name_fits(term->name, pattern);
}

/* Zero for no match. After `of`, any fair match with data beats code. */
static int rank_term(const struct term *term, struct lookup lookup, bool as_pattern) {
  enum { STEP = 8 };
  if (lookup.kind && strcmp(term->kind, lookup.kind) != 0) return 0;
  enum name_match match = MATCH_NONE;
  if (!as_pattern) match = match_term(term, lookup);
  if (as_pattern && fits_term(term, lookup.typed)) match = MATCH_PART;
  if (match == MATCH_NONE) return 0;
  bool is_wanted = lookup.wants_data && is_data(term) && match > MATCH_SUFFIX;
  return (is_wanted * STEP + (int)match) * STEP - (int)term->role;
}

static GPtrArray *best_terms(const GPtrArray *lexicon, struct lookup lookup, bool as_pattern) {
  GPtrArray *found = g_ptr_array_new();
  int best = 1;
  for (guint i = 0; i < lexicon->len; i++) {
    int rank = rank_term(lexicon->pdata[i], lookup, as_pattern);
    if (rank > best) g_ptr_array_set_size(found, 0);
    if (rank >= best) g_ptr_array_add(found, lexicon->pdata[i]);
    best = MAX(best, rank);
  }
  return found;
}

GPtrArray *terms_names(const GPtrArray *terms) {
  GPtrArray *names = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < terms->len; i++) {
    const struct term *term = terms->pdata[i];
    if (g_hash_table_add(seen, term->name)) g_ptr_array_add(names, term->name);
  }
  return names;
}

/* A name is tried as it stands first, since `operator*` is no pattern. */
GPtrArray *lexicon_find(const GPtrArray *lexicon, struct lookup lookup, bool *is_ambiguous) {
  g_autoptr(GPtrArray) found = best_terms(lexicon, lookup, false);
  g_autoptr(GPtrArray) names = terms_names(found);
  *is_ambiguous = names->len > 1;
  if (found->len || lookup.is_literal || !strpbrk(lookup.typed, "*?"))
    return g_steal_pointer(&found);
  return best_terms(lexicon, lookup, true);
}
