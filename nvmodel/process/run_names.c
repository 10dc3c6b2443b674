/* Turns the names in a segment into nouns that all processes share. */
#include "nvmodel/process/run_names.h"

#include "nvmodel/binary/elf/symbols.h"

#include <string.h>

static const struct noun *named(struct nouns *nouns, enum noun_kind kind, const char *name) {
  return nouns_scope(nouns, (struct noun){.kind = kind, .name = *name ? name : "(unnamed)"}, 0);
}

static const struct noun *sentence_of(struct nouns *nouns, const char *text) {
  g_autofree char *padded = g_strconcat(text, "\t\t", NULL);
  g_auto(GStrv) parts = g_strsplit(padded, "\t", 3);
  return nouns_scope(nouns,
                     (struct noun){.kind = NOUN_SENTENCE,
                                   .level = nouns_intern(nouns, parts[0]),
                                   .verb = nouns_intern(nouns, parts[1]),
                                   .name = g_strchomp(parts[2])},
                     0);
}

const struct noun *noun_of_name(struct nouns *nouns, const struct segment_name *name) {
  switch (name->kind) {
  case NAME_FILE: return named(nouns, NOUN_FILE, name->text);
  case NAME_COMMUNICATOR: return named(nouns, NOUN_COMMUNICATOR, name->text);
  case NAME_WINDOW: return named(nouns, NOUN_WINDOW, name->text);
  case NAME_EVENT: return named(nouns, NOUN_EVENT, name->text);
  case NAME_PHASE: return named(nouns, NOUN_PHASE, name->text);
  case NAME_SENTENCE: return sentence_of(nouns, name->text);
  default: return NULL;
  }
}

/* For the caller to free; empty for the unnamed critical section. A function's static variable is
 * `lock.0` to gcc, and `main.lock` to clang. */
static char *variable_of(const char *symbol) {
  static const char critical[] = ".gomp_critical_user_";
  if (g_str_has_prefix(symbol, critical)) {
    const char *name = symbol + strlen(critical);
    return g_strndup(name, strcspn(name, "."));
  }
  const char *dot = strchr(symbol, '.');
  bool follows_function = dot && !g_ascii_isdigit(dot[1]) && !g_str_has_prefix(dot, ".lto_") &&
                          !g_str_has_prefix(dot, ".llvm.");
  return symbol_source_name(follows_function ? dot + 1 : symbol);
}

static bool is_locking_construct(const struct noun *scope) {
  return scope && scope->kind == NOUN_CONSTRUCT &&
         (g_str_has_prefix(scope->name, "critical") || g_str_has_prefix(scope->name, "ordered") ||
          g_str_has_prefix(scope->name, "atomic"));
}

const struct noun *noun_of_lock(struct nouns *nouns, const char *symbol,
                                struct position first_taken) {
  g_autofree char *variable = symbol ? variable_of(symbol) : g_strdup("");
  if (*variable || !first_taken.file) return named(nouns, NOUN_LOCK, variable);
  g_autofree char *name = g_strdup_printf(
      "%s at %s:%u", is_locking_construct(first_taken.scope) ? first_taken.scope->name : "lock",
      file_name(first_taken.file->shown_path), first_taken.line);
  return nouns_scope(
      nouns,
      (struct noun){
          .kind = NOUN_LOCK, .name = name, .file = first_taken.file, .line = first_taken.line},
      0);
}
