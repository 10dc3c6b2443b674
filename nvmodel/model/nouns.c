/* Interns source files and nouns. */
#include "nvmodel/model/nouns.h"

#include <inttypes.h>
#include <string.h>

static void free_file(void *element) {
  struct source_file *file = element;
  g_free(file->text);
  g_ptr_array_unref(file->scopes);
  g_free(file);
}

struct nouns *nouns_new(void) {
  struct nouns *nouns = g_new(struct nouns, 1);
  nouns->files = g_ptr_array_new_with_free_func(free_file);
  nouns->all = g_ptr_array_new_with_free_func(g_free);
  nouns->files_by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  nouns->shown_paths = g_hash_table_new(g_str_hash, g_str_equal);
  nouns->scopes_by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  nouns->strings = g_string_chunk_new(1 << 14);
  return nouns;
}

void nouns_free(struct nouns *nouns) {
  g_ptr_array_unref(nouns->files);
  g_ptr_array_unref(nouns->all);
  g_hash_table_unref(nouns->files_by_key);
  g_hash_table_unref(nouns->shown_paths);
  g_hash_table_unref(nouns->scopes_by_key);
  g_string_chunk_free(nouns->strings);
  g_free(nouns);
}

const char *nouns_intern(struct nouns *nouns, const char *text) {
  return g_string_chunk_insert_const(nouns->strings, text);
}

static struct source_file *add_file(struct nouns *nouns, const char *path) {
  struct source_file *file = g_new0(struct source_file, 1);
  g_ptr_array_add(nouns->files, file);
  file->id = nouns->files->len;
  file->shown_path = file->path = nouns_intern(nouns, path);
  file->scopes = g_ptr_array_new();
  for (int duplicate = 2; g_hash_table_contains(nouns->shown_paths, file->shown_path);
       duplicate++) {
    g_autofree char *numbered = g_strdup_printf("%s (%d)", path, duplicate);
    file->shown_path = nouns_intern(nouns, numbered);
  }
  g_hash_table_insert(nouns->shown_paths, (void *)file->shown_path, file);
  return file;
}

struct source_file *nouns_file(struct nouns *nouns, const char *path, uint64_t hash) {
  while (g_str_has_prefix(path, "./")) path += 2;
  g_autofree char *key = g_strdup_printf("%" PRIx64 " %s", hash, file_name(path));
  struct source_file *file = hash ? g_hash_table_lookup(nouns->files_by_key, key)
                                  : g_hash_table_lookup(nouns->shown_paths, path);
  if (file) return file;
  file = add_file(nouns, path);
  if (hash) g_hash_table_insert(nouns->files_by_key, g_steal_pointer(&key), file);
  return file;
}

struct noun *nouns_add(struct nouns *nouns, struct noun pattern) {
  struct noun *noun = g_memdup2(&pattern, sizeof pattern);
  g_ptr_array_add(nouns->all, noun);
  noun->id = nouns->all->len;
  noun->name = nouns_intern(nouns, pattern.name);
  if (pattern.library) noun->library = nouns_intern(nouns, pattern.library);
  if (pattern.parent) noun->function = pattern.parent->function;
  if (pattern.kind == NOUN_FUNCTION) noun->function = noun;
  return noun;
}

struct noun *nouns_scope(struct nouns *nouns, struct noun pattern, unsigned duplicate) {
  g_autofree char *key = g_strdup_printf(
      "%d %u %u %u %u %p %p %s/%s", pattern.kind, pattern.file ? pattern.file->id : 0, pattern.line,
      pattern.parent ? pattern.parent->id : 0, duplicate, (const void *)pattern.level,
      (const void *)pattern.verb, pattern.library ? pattern.library : "", pattern.name);
  struct noun *noun = g_hash_table_lookup(nouns->scopes_by_key, key);
  if (noun) return noun;
  noun = nouns_add(nouns, pattern);
  g_hash_table_insert(nouns->scopes_by_key, g_steal_pointer(&key), noun);
  return noun;
}

const char *noun_kind_name(enum noun_kind kind) {
  static const char *const names[] = {"function", "loop",     "construct",    "array",
                                      "file",     "lock",     "communicator", "window",
                                      "phase",    "sentence", "event"};
  return names[kind];
}

const char *unqualified(const char *name) {
  const char *colons = g_strrstr(name, "::");
  return colons ? colons + 2 : name;
}

const char *file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}
