/* Gathers rule files, fills each from its template, and checks that all lead up to the top. */
#include "nvmodel/diagnosis/rulebook.h"

#include "embedded.h"

#include <string.h>
#include <sys/stat.h>

extern const struct embedded_file built_in_rules[];

static int compare_names(const void *a, const void *b, void *unused G_GNUC_UNUSED) {
  return strcmp(a, b);
}

static bool is_rule_file(const char *name) {
  return *name != '.' &&
         (g_str_has_suffix(name, RULE_SUFFIX) || g_str_has_suffix(name, TEMPLATE_SUFFIX));
}

static struct rule *add(struct rulebook *book, const char *path, const char *text, size_t size,
                        char **error) {
  struct rule *rule = rule_parse(path, text, size, error);
  if (rule)
    g_tree_replace(g_str_has_suffix(path, RULE_SUFFIX) ? book->rules : book->templates, rule->name,
                   rule);
  return rule;
}

static void add_file(struct rulebook *book, const char *path, char **error) {
  g_autoptr(GError) failure = NULL;
  g_autofree char *text = NULL;
  struct stat facts;
  size_t size = 0;
  bool exists = stat(path, &facts) == 0;
  if (exists && !S_ISREG(facts.st_mode))
    *error = g_strdup_printf("%s: it is not a plain file", path);
  else if (exists && facts.st_size > MAX_RULE_BYTES)
    add(book, path, "", facts.st_size, error);
  else if (!g_file_get_contents(path, &text, &size, &failure))
    *error = g_strdup(failure->message);
  else
    add(book, path, text, size, error);
}

static void add_folder(struct rulebook *book, const char *folder, char **error) {
  g_autoptr(GError) failure = NULL;
  g_autoptr(GDir) listing = g_dir_open(folder, 0, &failure);
  unsigned count = 0;
  if (!listing) *error = g_strdup(failure->message);
  for (const char *name; !*error && (name = g_dir_read_name(listing));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!is_rule_file(name)) continue;
    if (++count > MAX_RULE_FILES)
      *error = g_strdup_printf("%s: a folder may have at most %d rules", folder, MAX_RULE_FILES);
    else
      add_file(book, path, error);
  }
  if (!*error && !count)
    *error = g_strdup_printf("%s has no rules; their names must end in " RULE_SUFFIX, folder);
}

static void complete(const struct rulebook *book, struct rule *rule, char **error) {
  const char *name = rule_text(rule, "template");
  const struct rule *template = name ? g_tree_lookup(book->templates, name) : NULL;
  if (name && !template)
    *error = rule_fault(rule, "template", "there is no %s" TEMPLATE_SUFFIX, name);
  else
    rule_complete(rule, template, error);
}

static void check_ancestry(const struct rulebook *book, const struct rule *rule, char **error) {
  enum { MAX_DEPTH = 32 };
  const char *name;
  for (int depth = 0; !*error && (name = rule_text(rule, "refines")); depth++) {
    const struct rule *parent = g_tree_lookup(book->rules, name);
    if (!parent)
      *error = rule_fault(rule, "refines", "there is no rule '%s'", name);
    else if (depth == MAX_DEPTH)
      *error = rule_fault(rule, "refines", "the rules go round in a circle, or are over %d deep",
                          MAX_DEPTH);
    rule = parent;
  }
}

struct rulebook *rulebook_load(const char *folder, char **error) {
  struct rulebook *book = g_new(struct rulebook, 1);
  book->rules = g_tree_new_full(compare_names, NULL, NULL, (GDestroyNotify)rule_free);
  book->templates = g_tree_new_full(compare_names, NULL, NULL, (GDestroyNotify)rule_free);
  for (const struct embedded_file *file = built_in_rules; file->name && !*error; file++) {
    struct rule *rule = add(book, file->name, file->text, strlen(file->text), error);
    if (rule) rule->is_built_in = true;
  }
  if (folder && !*error) add_folder(book, folder, error);
  for (GTreeNode *at = g_tree_node_first(book->rules); at && !*error; at = g_tree_node_next(at))
    complete(book, g_tree_node_value(at), error);
  for (GTreeNode *at = g_tree_node_first(book->rules); at && !*error; at = g_tree_node_next(at))
    check_ancestry(book, g_tree_node_value(at), error);
  if (!*error) return book;
  rulebook_free(book);
  return NULL;
}

void rulebook_free(struct rulebook *book) {
  g_tree_unref(book->rules);
  g_tree_unref(book->templates);
  g_free(book);
}

static double precedence_of(const void *entry) {
  const char *text = rule_text(*(struct rule *const *)entry, "precedence");
  return text ? g_ascii_strtod(text, NULL) : 0;
}

static int compare_precedence(const void *a, const void *b) {
  return (precedence_of(a) < precedence_of(b)) - (precedence_of(a) > precedence_of(b));
}

GPtrArray *rulebook_children(const struct rulebook *book, const char *name) {
  GPtrArray *children = g_ptr_array_new();
  for (GTreeNode *at = g_tree_node_first(book->rules); at; at = g_tree_node_next(at))
    if (g_strcmp0(rule_text(g_tree_node_value(at), "refines"), name) == 0)
      g_ptr_array_add(children, g_tree_node_value(at));
  g_ptr_array_sort(children, compare_precedence);
  return children;
}
