/* Puts a question, or a rule, to the subject's profile. */
#include "testsuite/fuzz/target.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/diagnosis/evidence.h"
#include "nvmodel/diagnosis/experiment.h"
#include "nvmodel/diagnosis/rulebook.h"
#include "nvmodel/diagnosis/search.h"
#include "nvmodel/store/sql.h"
#include "viewer/reports/answer_report.h"

#include <string.h>
#include <time.h>

enum { CLOCK_SPEEDUP = 50 };

static bool is_hurried;

static sqlite3 *open_subject(void) {
  g_autofree char *path = subject_path("subject.parlance");
  return open_profile(path);
}

static void write_answer(sqlite3 *profile, const struct answer *answer, size_t choice) {
  struct report_request request = {.format = (enum report_format)(choice % (FORMAT_CSV + 1))};
  char *error = NULL;
  if (!answer_report_write(nowhere(), nowhere(), profile, answer, &request, &error))
    g_error("%s", error);
}

bool take_question(GBytes *input, G_GNUC_UNUSED bool is_thorough) {
  static sqlite3 *profile;
  if (!profile) profile = open_subject();
  g_autofree char *text = text_of(input);
  struct question question;
  struct question_fault fault = {0};
  if (question_parse(text, &question, &fault)) {
    struct answer answer;
    bool is_answered = answer_prepare(&answer, profile, &question, &fault);
    if (is_answered) write_answer(profile, &answer, strlen(text));
    answer_clear(&answer);
    if (is_answered) return true;
  }
  /* The profile is sound, so the fault is the question's. */
  if (!fault.is_placed && strstr(fault.message, "damaged")) g_error("%s", fault.message);
  if (fault.is_placed) answer_report_point_at(nowhere(), text, fault.at);
  g_free(fault.message);
  return false;
}

/* The linker sends calls of clock() here, so that an endless rule is stopped sooner. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
clock_t __real_clock(void);
clock_t __wrap_clock(void) { return __real_clock() * (is_hurried ? CLOCK_SPEEDUP : 1); }
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* The search has made only what its own rules needed. */
static void make_all_evidence(sqlite3 *profile) {
  g_autoptr(GHashTable) all = evidence_list(), unmade = evidence_list();
  FOR_EACH_ROW(made, profile, "SELECT name FROM sqlite_temp_schema") {
    g_hash_table_remove(unmade, sqlite3_column_text(made, 0));
  }
  FOR_EACH_ENTRY(entry, all) {
    if (!evidence_provide(unmade, profile, entry.key)) g_error("%s", sqlite3_errmsg(profile));
  }
}

static bool try_rule(struct rule *rule, char **error) {
  static sqlite3 *profile;
  static struct rulebook *book;
  if (!profile) {
    profile = open_subject();
    book = rulebook_load(NULL, error);
    if (!book || !diagnosis_skim(profile, error)) g_error("%s", *error);
    sqlite3_exec(profile, "PRAGMA query_only = OFF", NULL, NULL, NULL);
    make_all_evidence(profile);
  }
  const char *template = rule_text(rule, "template");
  if (!rule_complete(rule, template ? g_tree_lookup(book->templates, template) : NULL, error))
    return false;
  bool is_run = experiment_run(profile, rule, 0, error);
  sqlite3_exec(profile, "DELETE FROM tested WHERE hypothesis = 0", NULL, NULL, NULL);
  return is_run;
}

static bool search_with(GBytes *input, char **error) {
  sqlite3 *profile = open_subject();
  write_bytes("input" RULE_SUFFIX, input);
  bool is_done = diagnosis_search(profile, ".", error);
  g_assert(sqlite3_close(profile) == SQLITE_OK);
  return is_done;
}

bool take_rule(GBytes *input, bool is_thorough) {
  g_autofree char *error = NULL;
  size_t size;
  const char *text = g_bytes_get_data(input, &size);
  is_hurried = !is_thorough;
  struct rule *rule = rule_parse("input" RULE_SUFFIX, size ? text : "", size, &error);
  bool is_accepted = rule && try_rule(rule, &error) && (!is_thorough || search_with(input, &error));
  rule_free(rule);
  if (!is_accepted && is_thorough) g_printerr("%s\n", error);
  /* A refusal names the file, and so does not blame the profile. */
  if (!is_accepted && !strstr(error, "input" RULE_SUFFIX)) g_error("%s", error);
  return is_accepted;
}
