/* Lists a profile's nouns, and chooses the ones that a typed name stands for. */
#include "nvmodel/question/lexicon.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"
#include "nvmodel/question/names.h"

#include <string.h>

/* A loop is known by its place, and a construct by its place or its directive. */
static const char terms_sql[] =
    "SELECT kind, name, id, sentence_verb FROM noun WHERE kind NOT IN ('loop', 'event') "
    "UNION ALL SELECT kind, path || ':' || line, n.id, NULL FROM noun n "
    "  JOIN file f ON f.id = n.file "
    "  WHERE kind IN ('loop', 'construct') "
    "UNION ALL SELECT 'array', record_type, id, NULL FROM (" NAMES_OF_RECORDS_SQL ") "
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

GArray *lexicon_load(sqlite3 *profile) {
  g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(struct term));
  FOR_EACH_ROW(row, profile, terms_sql) {
    const char *kind = sql_text_at(row, 0), *name = sql_text_at(row, 1), *key = sql_text_at(row, 2);
    if (!kind || !name) continue;
    struct term term = {role_of(kind, key), g_intern_string(kind), g_intern_string(name),
                        g_intern_string(sql_text_at(row, 3)), g_intern_string(key ? key : "")};
    g_array_append_val(terms, term);
  }
  return sqlite3_errcode(profile) ? NULL : g_steal_pointer(&terms);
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

static GArray *best_terms(const GArray *lexicon, struct lookup lookup, bool as_pattern) {
  GArray *found = g_array_new(FALSE, FALSE, sizeof(struct term));
  int best = 1;
  FOR_EACH(const struct term, term, lexicon) {
    int rank = rank_term(term, lookup, as_pattern);
    if (rank > best) g_array_set_size(found, 0);
    if (rank >= best) g_array_append_vals(found, term, 1);
    best = MAX(best, rank);
  }
  return found;
}

GPtrArray *terms_names(const GArray *terms) {
  GPtrArray *names = g_ptr_array_new();
  g_autoptr(GHashTable) seen = string_set_new();
  FOR_EACH(const struct term, term, terms) {
    if (g_hash_table_add(seen, (char *)term->name)) g_ptr_array_add(names, (char *)term->name);
  }
  return names;
}

/* A name is tried as it stands first, since `operator*` is no pattern. */
GArray *lexicon_find(const GArray *lexicon, struct lookup lookup, bool *is_ambiguous) {
  g_autoptr(GArray) found = best_terms(lexicon, lookup, false);
  g_autoptr(GPtrArray) names = terms_names(found);
  *is_ambiguous = names->len > 1;
  if (found->len || lookup.is_literal || !strpbrk(lookup.typed, "*?"))
    return g_steal_pointer(&found);
  return best_terms(lexicon, lookup, true);
}
