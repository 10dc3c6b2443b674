/* Only what the facts allow has a patch, so nothing else is ever tried. */
#include "cli/fix/candidates.h"

#include "cli/fix/copy/files.h"
#include "cli/fix/copy/relocation.h"
#include "cli/profiles/files.h"
#include "cli/usage/message.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/diagnosis/search.h"
#include "nvmodel/store/sql.h"

#include <string.h>

#define OWN_PROCESSOR "-O3 -march=native"
#define BOUND_THREADS "OMP_PROC_BIND=spread"

/* In `wording`, ARRAY and VALUES stand for the finding's array and the transformation's values. The
 * last of those is also tried times each factor. */
static const struct transformation {
  const char *name, *wording;
  double factors[3];
} transformations[] = {
    {"swap", "swap the loops", {0}},
    {"tile", "tile the loops by VALUES", {0.25, 0.5, 4}},
    {"fuse", "fuse the loops", {0}},
    {"parallelise", "share the loop among threads", {0}},
    {"schedule", "schedule(VALUES)", {0.125, 8, 64}},
    {"reduce", "use a reduction", {0}},
    {"hoist", "allocate ARRAY once", {0}},
    {"touch", "touch ARRAY in parallel", {0}},
    {"pad", "pad ARRAY by VALUES bytes", {2}},
    {"align", "align the variables to VALUES bytes", {2}},
    {"vectorise", "vectorise the loop", {0}},
    {"multiply", "multiply in place of pow", {0}},
    {"refer", "refer to ARRAY, with no copy", {0}},
    {"lift", "call once, before the loop", {0}},
    {"buffer", "flush once, after the loop", {0}},
    {"prefetch", "read the file ahead of the loop", {0}},
    {"join", "put ARRAY in one block", {0}},
    {"split", "split the struct of ARRAY", {0}},
    {NULL, "mend ARRAY", {0}},
};

#define FINDINGS_SQL                                                                               \
  "SELECT r.*, coalesce(summary, title) AS reason, "                                               \
  "iif(patch NOT NULL, remarks_on(transformation), NULL) AS remarks, "                             \
  "coalesce((SELECT origin FROM file WHERE path = r.file), r.file) AS origin "                     \
  "FROM ranked r WHERE obstacle IS NULL AND is_notable"

static const char *intern(char *text) {
  const char *interned = g_intern_string(text);
  g_free(text);
  return interned;
}

static const char *users_text(const struct copy *copy, const char *text) {
  return text ? intern(relocate_back(copy, text)) : NULL;
}

static const char *users_file(const struct copy *copy, const char *origin) {
  if (!origin) return NULL;
  g_autofree char *path = g_canonicalize_filename(origin, copy->folder);
  const char *own = users_text(copy, path);
  return own + (path_is_within(own, copy->original) ? strlen(copy->original) + 1 : 0);
}

static const struct transformation *transformation_named(const char *name) {
  const struct transformation *known = transformations;
  while (known->name && !g_str_equal(known->name, name)) known++;
  return known;
}

static const char *describe(const struct candidate *candidate, char **words) {
  GString *text = g_string_new(transformation_named(words[0])->wording);
  while (words[1] && *words[1] == '@') words++;
  g_autofree char *values = g_strjoinv(", ", words + 1);
  g_string_replace(text, "VALUES", values, 1);
  g_string_replace(text, "ARRAY", candidate->array ? candidate->array : "the data", 1);
  if (candidate->file) g_string_append_printf(text, " at %s:%d", candidate->file, candidate->line);
  return intern(g_string_free(text, FALSE));
}

static const char *patch_of(sqlite3 *profile, char **words) {
  g_autofree char *transformation = g_strjoinv(" ", words), *error = NULL;
  g_autoptr(Rows) rows =
      rows_query_about(profile, "SELECT patch_of(?) AS patch", transformation, &error);
  return rows ? g_intern_string(rows_text(rows, 0, "patch")) : NULL;
}

static void add_variants(struct candidate *candidate, sqlite3 *profile, const char *transformation,
                         const char *patch) {
  g_auto(GStrv) words = g_regex_split_simple("\\s+", transformation, G_REGEX_RAW, 0);
  char **last = words + g_strv_length(words) - 1;
  const struct transformation *known = transformation_named(words[0]);
  double value = g_ascii_strtod(*last, NULL), previous = value;
  struct variant *variant = candidate->variants;
  *variant++ = (struct variant){describe(candidate, words), g_intern_string(patch)};
  for (size_t i = 0; value && i < G_N_ELEMENTS(known->factors) && known->factors[i]; i++) {
    double other = ceil(value * known->factors[i]);
    if (other == previous) continue;
    g_free(*last);
    *last = g_strdup_printf("%.0f", previous = other);
    const char *other_patch = patch_of(profile, words);
    if (other_patch && other_patch != candidate->variants[0].patch)
      *variant++ = (struct variant){describe(candidate, words), other_patch};
  }
  candidate->change = candidate->variants[0].change;
}

/* Advice that is no setting of the environment or the compiler, as a number of ranks, is left to
 * the user. */
static void add_setting(GArray *settings, struct candidate candidate, const char *setting) {
  if (!setting || !g_regex_match_simple("^(-|\\w+=)", setting, G_REGEX_RAW, 0)) return;
  candidate.setting = g_intern_string(setting);
  if (candidate.property) candidate.remarks = NULL; /* they are about its patch */
  candidate.change =
      intern(g_strconcat(*setting == '-' ? "build" : "run", " with ", setting, NULL));
  FOR_EACH(const struct candidate, other, settings) if (other->setting == candidate.setting) return;
  g_array_append_val(settings, candidate);
}

/* No finding asks for these, since only a run shows whether they help. Ranks that each bound their
 * threads might take the same processors. */
static void add_usual_settings(GArray *settings, sqlite3 *profile) {
  struct candidate flags = {.reason = "The compiler can use all of this processor's instructions.",
                            .remarks = "The program may then not run on other processors."};
  struct candidate binding = {.reason = "Threads stay on their processors, near their data."};
  if (sql_number(profile, "SELECT count(*) FROM unit")) add_setting(settings, flags, OWN_PROCESSOR);
  if (!g_getenv("OMP_PROC_BIND") && !g_getenv("OMP_PLACES") && !g_getenv("GOMP_CPU_AFFINITY") &&
      sql_number(profile,
                 "SELECT (SELECT count(*) > 1 AND min(process) = max(process) FROM thread) "
                 "AND EXISTS (SELECT 1 FROM constructs WHERE kind GLOB 'parallel*')"))
    add_setting(settings, binding, BOUND_THREADS);
}

static struct candidate candidate_of(const struct rows *findings, int row, const struct copy *copy,
                                     const struct edits *edits) {
  const char *file = users_file(copy, rows_text(findings, row, "origin"));
  return (struct candidate){
      .property = g_intern_string(rows_text(findings, row, "property")),
      .array = g_intern_string(rows_text(findings, row, "array")),
      .function = g_intern_string(rows_text(findings, row, "function")),
      .file = file,
      .line = file ? edits_original_line(edits, file, rows_whole(findings, row, "line")) : 0,
      .reason = users_text(copy, rows_text(findings, row, "reason")),
      .remarks = users_text(copy, rows_text(findings, row, "remarks"))};
}

static const char *describe_rest(sqlite3 *profile, const struct copy *copy,
                                 const struct edits *edits) {
  if (!sql_number(profile, "SELECT counted FROM launch"))
    return "The command ran no C, C++ or Fortran that this build compiled, so there can be no "
           "patch. Start from a folder that holds the sources.";
  g_autoptr(Rows) unmended = files_query(profile, FINDINGS_SQL " AND patch IS NULL");
  g_autoptr(Rows) verdict = files_query(profile, "SELECT * FROM verdict WHERE state <> 'problems'");
  if (!unmended->count) return edits ? NULL : users_text(copy, rows_text(verdict, 0, "text"));
  struct candidate worst = candidate_of(unmended, 0, copy, edits);
  g_autofree char *place = worst.file ? g_strdup_printf(" at %s:%d", worst.file, worst.line) : NULL;
  return intern(g_strdup_printf("The worst finding without a patch is %s%s; 'parlance diagnose' "
                                "has advice on it.",
                                worst.property, place ? place : ""));
}

struct candidates candidates_read(const char *path, const struct copy *copy,
                                  const struct edits *edits) {
  sqlite3 *profile = files_open_profile(path);
  char *error = NULL;
  if (!diagnosis_search(profile, NULL, &error)) die(STATUS_FAILED, "%s", error);
  g_autoptr(Rows) findings = files_query(profile, FINDINGS_SQL);

  struct candidates found = {
      g_array_new(FALSE, FALSE, sizeof(struct candidate)),
      g_array_new(FALSE, FALSE, sizeof(struct candidate)), NULL,
      sql_number(profile,
                 "SELECT 1 FROM metrics "
                 "WHERE verb = 'writes file' GROUP BY object HAVING count(DISTINCT thread) > 1")};
  for (int row = 0; row < findings->count; row++) {
    struct candidate candidate = candidate_of(findings, row, copy, edits);
    const char *patch = rows_text(findings, row, "patch");
    add_setting(found.settings, candidate, rows_text(findings, row, "setting"));
    if (!patch) continue;
    add_variants(&candidate, profile, rows_text(findings, row, "transformation"), patch);
    g_array_append_val(found.patches, candidate);
  }
  add_usual_settings(found.settings, profile);
  found.rest = describe_rest(profile, copy, edits);
  sqlite3_close(profile);
  return found;
}

void candidates_clear(struct candidates *candidates) {
  g_clear_pointer(&candidates->patches, g_array_unref);
  g_clear_pointer(&candidates->settings, g_array_unref);
}

/* Without its values, which follow the measurements. */
const char *candidate_identity(const struct candidate *candidate) {
  return intern(g_strdup_printf("%s %s %s %d", candidate->property,
                                candidate->array ? candidate->array : "",
                                candidate->file ? candidate->file : "", candidate->line));
}
