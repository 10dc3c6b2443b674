/* Finds a clause's noun and verb, and writes the SQL for the costs at which they were active. */
#include "nvmodel/containers/for_each.h"
#include "nvmodel/definitions/verbs.h"
#include "nvmodel/question/lexicon.h"
#include "nvmodel/question/names.h"
#include "nvmodel/question/parts.h"

#include <string.h>

#define LISTED "(SELECT value FROM json_each(?%d))"

/* `waits` stands for every wait, and a verb's first word for all that start with it. */
static const char verbs_sql[] =
    "SELECT name FROM verb UNION SELECT substr(name, 1, instr(name, ' ') - 1) FROM verb "
    "WHERE name LIKE '% %' AND name NOT LIKE 'is %' UNION SELECT sentence_verb FROM noun";

struct sentence {
  GArray *terms; /* never empty */
  char *verb;    /* NULL if there is none */
  bool is_declared;
};

static enum role role_of(const struct sentence *sentence) {
  return g_array_index(sentence->terms, struct term, 0).role;
}

/* `array flux` tells the array from the function. */
static GArray *find_noun(const struct query *query, const GArray *lexicon, struct span noun,
                         bool wants_data, bool *is_ambiguous) {
  const char *text = query->text;
  g_autofree char *whole = span_text(text, noun);
  struct span first = question_word(text, noun.start);
  if (first.end < noun.end) {
    struct span rest = {question_word(text, first.end).start, noun.end};
    g_autofree char *kind = span_text(text, first);
    g_autofree char *name = span_text(text, rest);
    g_autoptr(GArray) found = lexicon_find(
        lexicon, (struct lookup){name, kind, span_is_quoted(text, rest), wants_data}, is_ambiguous);
    if (found->len) return g_steal_pointer(&found);
  }
  return lexicon_find(lexicon, (struct lookup){whole, NULL, span_is_quoted(text, noun), wants_data},
                      is_ambiguous);
}

static struct span without_last_word(const char *text, struct span phrase) {
  struct span rest = {phrase.start, phrase.start};
  for (struct span word = question_word(text, phrase.start); word.end < phrase.end;
       word = question_word(text, word.end))
    rest.end = word.end;
  return rest;
}

static struct span words_after(const char *text, struct span noun, struct span phrase) {
  return (struct span){question_word(text, noun.end).start, phrase.end};
}

static bool is_verb(const struct query *query, const GPtrArray *verbs, struct span words) {
  g_autofree char *verb = span_text(query->text, words);
  return names_have(verbs, verb);
}

/* Paths are offered by their last part, as they are typed. */
static GPtrArray *names_to_offer(const GArray *lexicon, bool wants_data) {
  GPtrArray *names = g_ptr_array_new();
  for (int pass = 0; pass < 2; pass++) {
    FOR_EACH(const struct term, term, lexicon) {
      bool is_first = (term->role != ROLE_SCOPE) == wants_data;
      if (is_first == pass || term->role == ROLE_LINE) continue;
      char *slash = strrchr(term->name, '/');
      bool is_path = slash && strcmp(term->kind, "function") != 0;
      g_ptr_array_add(names, is_path ? slash + 1 : (char *)term->name);
    }
  }
  return names;
}

static bool fail_unknown_noun(struct query *query, const GArray *lexicon, const GPtrArray *verbs,
                              struct span phrase) {
  struct span noun = phrase;
  for (struct span part = phrase;
       verbs && !span_is_empty(part = without_last_word(query->text, part));)
    if (is_verb(query, verbs, words_after(query->text, part, phrase))) noun = part;
  g_autoptr(GPtrArray) names = names_to_offer(lexicon, !verbs);
  return query_fail_unknown(query, noun, "noun", names, NAMES_MOST_SUGGESTIONS);
}

static bool fail_ambiguous(struct query *query, const GArray *terms, struct span noun) {
  g_autoptr(GPtrArray) names = terms_names(terms);
  g_autofree char *list = names_join(names, NAMES_MOST_CANDIDATES);
  return question_fail(query->fault, noun, "this fits more than one noun; choose from %s", list);
}

/* A verb that the program declared chooses among the noun's sentences, and is then spent. */
static void apply_declared_verb(struct sentence *sentence) {
  g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(struct term));
  FOR_EACH(const struct term, term, sentence->terms) {
    if (term->verb && g_strcmp0(term->verb, sentence->verb) == 0)
      g_array_append_vals(chosen, term, 1);
  }
  if (!chosen->len) return;
  g_array_unref(sentence->terms);
  sentence->terms = g_steal_pointer(&chosen);
  sentence->is_declared = true;
}

/* The noun is the longest start of the phrase that names something. VERBS is NULL after `of`. */
static bool read_sentence(struct query *query, const GArray *lexicon, const GPtrArray *verbs,
                          struct span phrase, struct sentence *sentence) {
  for (struct span noun = phrase; !span_is_empty(noun);
       noun = without_last_word(query->text, noun)) {
    bool is_ambiguous = false;
    g_autoptr(GArray) terms = find_noun(query, lexicon, noun, !verbs, &is_ambiguous);
    if (!terms->len) continue;
    if (is_ambiguous) return fail_ambiguous(query, terms, noun);
    struct span verb = words_after(query->text, noun, phrase);
    if (!span_is_empty(verb) && !verbs)
      return question_fail(query->fault, verb, "only 'while' or 'by' can follow this noun");
    if (!span_is_empty(verb) && !is_verb(query, verbs, verb))
      return query_fail_unknown(query, verb, "verb", verbs, verbs->len);
    sentence->terms = g_steal_pointer(&terms);
    sentence->verb = span_is_empty(verb) ? NULL : span_text(query->text, verb);
    apply_declared_verb(sentence);
    return true;
  }
  return fail_unknown_noun(query, lexicon, verbs, phrase);
}

/* As a JSON array. Ids are numbers there; other keys are in hexadecimal, as they may be any bytes.
 */
static int add_keys(struct query *query, const GArray *terms, bool as_ids) {
  g_autoptr(GString) list = g_string_new("[");
  FOR_EACH(const struct term, term, terms) {
    if (list->len > 1) g_string_append_c(list, ',');
    if (as_ids) {
      g_string_append_printf(list, "%" G_GINT64_FORMAT, g_ascii_strtoll(term->key, NULL, 10));
      continue;
    }
    g_string_append_c(list, '"');
    for (const char *at = term->key; *at; at++) g_string_append_printf(list, "%02X", (guchar)*at);
    g_string_append_c(list, '"');
  }
  return query_add_parameter(query, g_string_append_c(list, ']')->str);
}

static void append_subject(struct query *query, const struct sentence *sentence) {
  enum role role = role_of(sentence);
  GString *sql = query->conditions;
  if (role == ROLE_NO_ARRAY) {
    g_string_append(sql, "c.array IS NULL");
    return;
  }
  static const char *const tests[] = {
      [ROLE_SCOPE] = "c.sas IN (WITH RECURSIVE under(id) AS (SELECT id FROM sas WHERE scope",
      [ROLE_ARRAY] = "(c.array",
      [ROLE_FIELD] = "(hex(c.array || ' ' || c.field)",
      [ROLE_OBJECT] = "(c.object",
      [ROLE_LINE] = "(hex(c.file || ' ' || c.line)",
  };
  int keys = add_keys(query, sentence->terms, role != ROLE_FIELD && role != ROLE_LINE);
  g_string_append_printf(sql, "%s IN " LISTED, tests[role], keys);
  if (role == ROLE_SCOPE)
    g_string_append(
        sql,
        " UNION SELECT s.id FROM under JOIN sas s ON s.parent = under.id) SELECT id FROM under");
  g_string_append_c(sql, ')');
}

static void append_verb(struct query *query, const char *verb) {
  int typed = query_add_parameter(query, verb);
  g_string_append_printf(query->conditions,
                         " AND c.verb IN (SELECT name FROM verb WHERE instr(name || ' ', ?%d || ' "
                         "') = 1 OR is_wait AND ?%d = 'waits')",
                         typed, typed);
}

/* An access has no time of its own: it goes on throughout the innermost loop around it, in that
 * calling context. One outside all loops stands for its function's own code. */
static void append_loops_around(struct query *query, const struct sentence *sentence,
                                const char *verb) {
  g_string_append(query->conditions, "c.sas IN (WITH RECURSIVE touching(id) AS (SELECT DISTINCT "
                                     "c.sas FROM metrics c WHERE ");
  append_subject(query, sentence);
  if (verb)
    append_verb(query, verb);
  else
    g_string_append(query->conditions, " AND c.verb IN ($ACCESS_VERBS)");
  g_string_append(
      query->conditions,
      "), outward(id) AS (SELECT id FROM touching UNION SELECT s.parent FROM outward JOIN sas s "
      "USING (id) WHERE s.scope <> s.loop AND s.loop IN (SELECT l.id FROM noun l JOIN noun n ON "
      "n.id = s.scope WHERE l.id = s.loop AND l.function = n.function)), "
      "inward(id) AS (SELECT id FROM outward JOIN sas USING (id) WHERE scope = loop UNION "
      "SELECT s.id FROM inward JOIN sas s ON s.parent = inward.id) "
      "SELECT id FROM touching UNION SELECT id FROM inward)");
}

static void append_while(struct query *query, const struct sentence *sentence) {
  bool is_active = sentence->is_declared || g_strcmp0(sentence->verb, "executes") == 0;
  const char *verb = is_active ? NULL : sentence->verb;
  bool accesses = verb_name_is_in(verb, ACCESS_VERBS);
  bool is_memory = role_of(sentence) == ROLE_ARRAY || role_of(sentence) == ROLE_FIELD;
  g_string_append(query->conditions, " AND (");
  if (accesses || (is_memory && !verb)) append_loops_around(query, sentence, verb);
  if (is_memory && !verb) g_string_append(query->conditions, " OR ");
  if (!accesses) append_subject(query, sentence);
  if (!accesses && verb) append_verb(query, verb);
  g_string_append_c(query->conditions, ')');
}

static void append_of(struct query *query, const struct sentence *sentence) {
  g_string_append(query->conditions, " AND ");
  append_subject(query, sentence);
  if (role_of(sentence) == ROLE_ARRAY || role_of(sentence) == ROLE_FIELD)
    query->arrays = add_keys(query, sentence->terms, true);
}

static void append_reading(struct query *query, const char *keyword,
                           const struct sentence *sentence) {
  g_autoptr(GPtrArray) names = terms_names(sentence->terms);
  g_autofree char *list = names_join(names, NAMES_MOST_SUGGESTIONS);
  const struct term *first = start_of_array(sentence->terms);
  if (names->len > 1)
    g_string_append_printf(query->reading, " %s {%s}", keyword, list);
  else
    g_string_append_printf(query->reading, " %s %s %s", keyword, first->kind, first->name);
  if (sentence->verb) g_string_append_printf(query->reading, " %s", sentence->verb);
}

static bool add_clause(struct query *query, const GArray *lexicon, const GPtrArray *verbs,
                       const char *keyword, struct span phrase) {
  struct sentence sentence = {0};
  if (!read_sentence(query, lexicon, verbs, phrase, &sentence) || !sentence.terms) return false;
  (verbs ? append_while : append_of)(query, &sentence);
  append_reading(query, keyword, &sentence);
  g_array_unref(sentence.terms);
  g_free(sentence.verb);
  return true;
}

bool clauses_resolve(struct query *query, const struct question *question) {
  if (span_is_empty(question->of) && !question->clause_count) return true;
  g_autoptr(GArray) lexicon = lexicon_load(query->profile);
  g_autoptr(GPtrArray) verbs = lexicon ? query_names(query, verbs_sql) : NULL;
  if (!verbs) return false;
  if (!span_is_empty(question->of) && !add_clause(query, lexicon, NULL, "of", question->of))
    return false;
  for (int i = 0; i < question->clause_count; i++)
    if (!add_clause(query, lexicon, verbs, i ? "and" : "while", question->clauses[i])) return false;
  return true;
}
