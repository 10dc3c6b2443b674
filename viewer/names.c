/* Matches a typed name by its suffix, and suggests names by their edit distance. */
#include "viewer/names.h"

#include <string.h>

enum { MOST_CANDIDATES = 8, MOST_SUGGESTIONS = 4 };

/* From the weakest to the strongest. */
enum match { MATCH_NONE, MATCH_SUFFIX, MATCH_STEM, MATCH_PART, MATCH_WHOLE };

static const char *name_at(const struct rows *rows, int row) {
  const char *name = rows_text(rows, row, "name");
  return name ? name : "";
}

static enum match match_end(const char *name, const char *typed) {
  if (!g_str_has_suffix(name, typed)) return MATCH_NONE;
  size_t start = strlen(name) - strlen(typed);
  if (!start) return MATCH_WHOLE;
  return strchr(".:> ", name[start - 1]) ? MATCH_PART : MATCH_SUFFIX;
}

/* Without what a shell would need quoted: the `[]` of `rows[]`, or the ` (a.c:3)` of a twin. */
static char *stem_of(const char *name) {
  const char *remark = strstr(name, " (");
  char *stem = remark ? g_strndup(name, remark - name) : g_strdup(name);
  while (g_str_has_suffix(stem, "[]")) stem[strlen(stem) - 2] = '\0';
  return stem;
}

static enum match match_name(const char *name, const char *typed) {
  g_autofree char *stem = stem_of(name);
  enum match match = match_end(name, typed);
  return match < MATCH_STEM && match_end(stem, typed) >= MATCH_PART ? MATCH_STEM : match;
}

/* Levenshtein's, whatever the case. */
static int edit_distance(const char *a, const char *b) {
  int length = (int)strlen(b);
  g_autofree int *costs = g_new0(int, length + 1);
  for (int j = 0; j <= length; j++) costs[j] = j;
  for (; *a; a++) {
    int diagonal = costs[0]++;
    for (int j = 1; j <= length; j++) {
      int replaced = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
      diagonal = costs[j];
      costs[j] = MIN(replaced, MIN(costs[j], costs[j - 1]) + 1);
    }
  }
  return costs[length];
}

/* To the nearest way of typing NAME. A piece from inside it is as near as one slip. */
static int distance_to(const char *name, const char *typed) {
  g_autofree char *stem = stem_of(name);
  int least = edit_distance(stem, typed);
  for (const char *p = stem; (p = strpbrk(p, ".:> ")); p++) {
    int distance = edit_distance(p + 1, typed);
    least = MIN(least, distance);
  }
  return strstr(name, typed) ? MIN(least, 1) : least;
}

static char *join_names(const struct rows *rows, const GArray *chosen, guint most) {
  GString *list = g_string_new(NULL);
  for (guint i = 0; i < MIN(chosen->len, most); i++)
    g_string_append_printf(list, "%s'%s'", i ? ", " : "",
                           name_at(rows, g_array_index(chosen, int, i)));
  if (chosen->len > most) g_string_append_printf(list, " and %u more", chosen->len - most);
  return g_string_free(list, FALSE);
}

/* Nearest first. Two swapped letters count as two slips, so that many are always allowed. */
static GArray *near_rows(const struct rows *rows, const char *typed) {
  GArray *near = g_array_new(FALSE, FALSE, sizeof(int));
  g_autofree int *distances = g_new0(int, rows->count);
  for (int row = 0; row < rows->count; row++)
    distances[row] = distance_to(name_at(rows, row), typed);
  int length = (int)strlen(typed);
  for (int distance = 0; distance <= MAX(2, length / 3) && distance < length; distance++)
    for (int row = 0; row < rows->count && near->len < MOST_SUGGESTIONS; row++)
      if (distances[row] == distance) g_array_append_val(near, row);
  return near;
}

static char *word_unknown(const struct rows *rows, const char *kind, const char *typed) {
  if (!rows->count)
    return g_strdup_printf("the profile has no %s at all; 'parlance report' says why", kind);
  g_autoptr(GArray) offered = near_rows(rows, typed);
  bool near = offered->len > 0;
  for (int row = 0; !near && row < rows->count; row++) g_array_append_val(offered, row);
  g_autofree char *list = join_names(rows, offered, MOST_SUGGESTIONS);
  return g_strdup_printf("no %s is named '%s'; %s %s%s", kind, typed,
                         near ? "did you mean" : "the profile has", list, near ? "?" : "");
}

int names_resolve(const struct rows *rows, const char *kind, const char *typed, char **error) {
  g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(int));
  enum match best = MATCH_SUFFIX;
  for (int row = 0; row < rows->count; row++) {
    enum match match = match_name(name_at(rows, row), typed);
    if (match > best) g_array_set_size(found, 0);
    if (match >= best) g_array_append_val(found, row);
    best = MAX(best, match);
  }
  if (found->len == 1) return g_array_index(found, int, 0);
  g_autofree char *list = join_names(rows, found, MOST_CANDIDATES);
  *error = found->len
               ? g_strdup_printf("'%s' fits more than one %s; choose from %s", typed, kind, list)
               : word_unknown(rows, kind, typed);
  return -1;
}
