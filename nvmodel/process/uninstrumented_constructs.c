/* Finds OpenMP's directives in source text. */
#include "nvmodel/process/uninstrumented_constructs.h"

#include <string.h>

enum { LINES_ABOVE = 12 };

static const char *next_line(const char *text) {
  const char *end = strchr(text, '\n');
  return end ? end + 1 : NULL;
}

/* Such as `parallel for`, for the caller to free; NULL if the line holds no directive. */
static char *directive_in(const char *text) {
  static GRegex *pattern;
  if (!pattern)
    pattern =
        g_regex_new("^(?:\\s*#\\s*pragma\\s+|\\s*!\\$|[c*]\\$)omp((?:\\s+(?:parallel|for|do|"
                    "simd|sections|workshare|loop|master|masked|taskloop|task|critical)\\b)+)",
                    G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  g_autofree char *line = g_ascii_strdown(text, (gssize)strcspn(text, "\n"));
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(pattern, line, 0, &match)) return NULL;
  g_autofree char *words = g_match_info_fetch(match, 1);
  g_auto(GStrv) each = g_regex_split_simple("\\s+", g_strchug(words), G_REGEX_RAW, 0);
  return g_strjoinv(" ", each);
}

static void take_directive(struct nouns *nouns, struct noun *construct) {
  const char *word = construct->name, *text = construct->file ? construct->file->text : NULL;
  uint32_t last = construct->line;
  for (uint32_t line = 1; text && line <= last; line++, text = next_line(text)) {
    g_autofree char *name = last - line <= LINES_ABOVE ? directive_in(text) : NULL;
    if (!name || !strstr(name, word)) continue;
    construct->name = nouns_intern(nouns, name);
    construct->line = line;
  }
}

const struct noun *uninstrumented_construct(struct nouns *nouns, enum region_kind kind,
                                            struct position at) {
  static const char *const names[] = {
      [REGION_PARALLEL] = "parallel", [REGION_CRITICAL] = "critical", [REGION_TASK] = "task"};
  if (kind >= G_N_ELEMENTS(names)) return NULL;
  struct noun pattern = {.kind = NOUN_CONSTRUCT,
                         .name = names[kind],
                         .file = at.file,
                         .line = at.line,
                         .parent = at.scope,
                         .counts_entries = true,
                         .is_uninstrumented = true};
  take_directive(nouns, &pattern);
  pattern.last_line = pattern.line;
  return nouns_scope(nouns, pattern, 0);
}
