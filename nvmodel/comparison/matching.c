/* Pairs items in rounds, from the strongest evidence to the weakest. Line numbers are no evidence:
 * they only give the order. */
#include "nvmodel/comparison/matching.h"

#include "nvmodel/containers/maps.h"
#include "nvmodel/model/nouns.h"

#include <string.h>

#define LEAST_LIKENESS 0.6
#define LEAST_IN_COMMON 0.25

enum { MOST_LIKENESS_TESTS = 40000, TELLING_LINE_LENGTH = 12, TRIGRAM_BUCKETS = 1024 };

enum trait { NAME = 1, FUNCTION = 2, FILE_NAME = 4, HEAD = 8, BODY = 16, ARRAY = 32 };

enum choice {
  IN_ORDER,    /* the first with the first, as far as both go */
  IF_AS_MANY,  /* the same, but only if both runs have as many */
  BY_LIKENESS, /* of their source */
};

/* Items are candidates for each other if they agree in all the traits. */
static const struct round {
  const char *kinds;
  unsigned traits;
  enum choice choice;
} rounds[] = {
    {"array function", NAME | FUNCTION | FILE_NAME | HEAD, IN_ORDER},
    {"array function", NAME | FUNCTION | HEAD, IF_AS_MANY},
    {"array function", NAME | FUNCTION | FILE_NAME, IF_AS_MANY},
    {"array function", NAME | FUNCTION, IN_ORDER},
    {"array", NAME | HEAD, IF_AS_MANY},
    {"array", NAME, IF_AS_MANY},
    {"array", FUNCTION | HEAD, IF_AS_MANY},
    {"loop construct", NAME | FUNCTION | FILE_NAME | BODY, IN_ORDER},
    {"loop construct", NAME | FUNCTION | BODY, IN_ORDER},
    {"loop construct", NAME | BODY, IF_AS_MANY},
    {"loop construct", NAME | FUNCTION, BY_LIKENESS},
    {"loop construct", NAME | FUNCTION | HEAD, IF_AS_MANY},
    {"loop construct", NAME | FUNCTION, IF_AS_MANY},
    {"finding", NAME | ARRAY | FUNCTION | HEAD, IN_ORDER},
    {"finding", NAME | ARRAY | FUNCTION, IN_ORDER},
    {"finding", NAME | FUNCTION | HEAD, IN_ORDER},
    {"finding", NAME | ARRAY, IF_AS_MANY},
};

/* An array is qualified, as in `f::a`, only in runs where another has its name. NULL if the item
 * has no part in the round. */
static char *key_of(const struct item *item, const struct round *round) {
  unsigned traits = round->traits;
  if (item->partner || !strstr(round->kinds, item->kind)) return NULL;
  if ((traits & (HEAD | BODY)) && !*item->head) return NULL;
  const char *name = item_is(item, "array") ? unqualified(item->name) : item->name;
  return g_strjoin(
      "\n", item->kind, traits & NAME ? name : "", traits & FUNCTION ? item->function : "",
      traits & FILE_NAME ? file_name(item->file) : "", traits & HEAD ? item->head : "",
      traits & BODY ? item->body : "", traits & ARRAY ? unqualified(item->array) : "", NULL);
}

static GHashTable *group(const struct side *side, const struct round *round) {
  GHashTable *groups =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  FOR_EACH(struct item, item, side->items) {
    g_autofree char *key = key_of(item, round);
    if (!key) continue;
    if (!g_hash_table_contains(groups, key))
      g_hash_table_insert(groups, g_strdup(key), g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(groups, key), item);
  }
  return groups;
}

static void join(struct item *old, struct item *new) {
  if (old->partner || new->partner) return;
  old->partner = new;
  new->partner = old;
}

static unsigned trigram_at(const char *text) {
  const unsigned char *bytes = (const unsigned char *)text;
  return (bytes[0] * 961U + bytes[1] * 31U + bytes[2]) % TRIGRAM_BUCKETS;
}

/* The share of their runs of three characters that two texts have in common. */
static double likeness(const char *a, const char *b) {
  int unused[TRIGRAM_BUCKETS] = {0};
  size_t a_length = strlen(a), b_length = strlen(b), shared = 0;
  if (a_length < 3 || b_length < 3) return 0;
  for (size_t i = 0; i + 2 < a_length; i++) unused[trigram_at(a + i)]++;
  for (size_t i = 0; i + 2 < b_length; i++) shared += unused[trigram_at(b + i)]-- > 0;
  return 2.0 * (double)shared / (double)(a_length + b_length - 4);
}

struct candidate {
  struct item *old, *new;
  double likeness;
};

static int likest_first(const void *a, const void *b) {
  double lead = ((const struct candidate *)b)->likeness - ((const struct candidate *)a)->likeness;
  return (lead > 0) - (lead < 0);
}

static void join_by_likeness(const GPtrArray *olds, const GPtrArray *news) {
  if ((size_t)olds->len * news->len > MOST_LIKENESS_TESTS) return;
  g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
  for (unsigned i = 0; i < olds->len * news->len; i++) {
    struct candidate pair = {olds->pdata[i / news->len], news->pdata[i % news->len], 0};
    pair.likeness = likeness(pair.old->body, pair.new->body);
    if (pair.likeness >= LEAST_LIKENESS) g_array_append_val(candidates, pair);
  }
  g_array_sort(candidates, likest_first);
  FOR_EACH(const struct candidate, pair, candidates) join(pair->old, pair->new);
}

static void join_groups(const GPtrArray *olds, const GPtrArray *news, enum choice choice) {
  if (choice == BY_LIKENESS)
    join_by_likeness(olds, news);
  else if (choice == IN_ORDER || olds->len == news->len)
    for (unsigned i = 0; i < MIN(olds->len, news->len); i++) join(olds->pdata[i], news->pdata[i]);
}

void matching_pair(struct side *old, struct side *new) {
  for (const struct round *round = rounds; round < rounds + G_N_ELEMENTS(rounds); round++) {
    g_autoptr(GHashTable) olds = group(old, round), news = group(new, round);
    FOR_EACH_ENTRY(each, olds) {
      const GPtrArray *alike = g_hash_table_lookup(news, each.key);
      if (alike) join_groups(each.value, alike, round->choice);
    }
  }
}

/* Every program has a `main`, and lines such as `return 0;` and `#include <stdio.h>`. */
static GHashTable *telling_lines(const struct side *side) {
  GHashTable *texts = string_set_new();
  FOR_EACH_ENTRY(file, side->sources) {
    const GPtrArray *lines = file.value;
    for (unsigned i = 0; i < lines->len; i++) {
      char *line = lines->pdata[i];
      if (strlen(line) >= TELLING_LINE_LENGTH && *line != '#' && !strstr(line, "main("))
        g_hash_table_add(texts, line);
    }
  }
  return texts;
}

static GHashTable *telling_names(const struct side *side) {
  GHashTable *texts = string_set_new();
  FOR_EACH(const struct item, item, side->items) {
    if (*item->file && (item_is(item, "array") || item_is(item, "function")) &&
        !g_str_equal(item->name, "main"))
      g_hash_table_add(texts, (char *)unqualified(item->name));
  }
  return texts;
}

/* As a share of the smaller set; negative if that is empty. Frees both. */
static double in_common(GHashTable *a, GHashTable *b) {
  double shared = 0, fewer = MIN(g_hash_table_size(a), g_hash_table_size(b));
  FOR_EACH_ENTRY(text, a) shared += g_hash_table_contains(b, text.key);
  g_hash_table_unref(a);
  g_hash_table_unref(b);
  return fewer ? shared / fewer : -1;
}

static char *program_of(const struct side *side) {
  const char *program = side_fact(side, "program"), *command = side_fact(side, "command");
  g_autofree char *path = *program ? g_strdup(program) : g_strndup(command, strcspn(command, " "));
  return g_path_get_basename(path);
}

bool matching_finds_unrelated(const struct side *old, const struct side *new) {
  double share = in_common(telling_lines(old), telling_lines(new));
  if (share < 0) share = in_common(telling_names(old), telling_names(new));
  if (share >= 0) return share < LEAST_IN_COMMON;
  g_autofree char *old_program = program_of(old), *new_program = program_of(new);
  return !g_str_equal(old_program, new_program);
}
