/* Clang's DWARF 5 has a checksum of each source. Otherwise there are dates to go by, and the places
 * of declarations. */
#include "nvmodel/binary/debug_info/source_changes.h"

#include "nvmodel/binary/debug_info/debug_info.h"
#include "nvmodel/binary/dwarf/entries.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/source/text.h"

#include <string.h>
#include <sys/stat.h>

bool file_is_newer(const char *path, const char *other) {
  struct stat a, b;
  if (stat(path, &a) || stat(other, &b)) return false;
  return a.st_mtim.tv_sec != b.st_mtim.tv_sec ? a.st_mtim.tv_sec > b.st_mtim.tv_sec
                                              : a.st_mtim.tv_nsec > b.st_mtim.tv_nsec;
}

enum source_state source_state_of(const struct line_file *file, const char *binary) {
  if (!file->md5) return file_is_newer(file->path, binary) ? SOURCE_NEWER : SOURCE_AS_COMPILED;
  uint8_t md5[MD5_SIZE];
  size_t size, md5_size = sizeof md5;
  g_autofree char *text = source_read(file->path, &size);
  if (!text) return SOURCE_AS_COMPILED;
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
  g_checksum_update(sum, (const uint8_t *)text, (gssize)size);
  g_checksum_get_digest(sum, md5, &md5_size);
  return memcmp(md5, file->md5, sizeof md5) == 0 ? SOURCE_AS_COMPILED : SOURCE_CHANGED;
}

enum { MAX_NESTING = 16, MAX_SEARCHES = 64 };

struct check {
  struct debug_info *info;
  const char *path;
  GPtrArray *lines;
  GArray *displaced;      /* struct entry */
  uint64_t last_in_place; /* a line */
};

static bool is_word_part(char c) { return g_ascii_isalnum(c) || c == '_'; }

static bool stands_at(const struct check *check, const struct entry *entry, uint64_t line) {
  const char *text = line - 1 < check->lines->len ? check->lines->pdata[line - 1] : "";
  size_t start = entry->column - 1;
  return strnlen(text, start) == start && g_str_has_prefix(text + start, entry->name) &&
         !(start && is_word_part(text[start - 1])) &&
         !is_word_part(text[start + strlen(entry->name)]);
}

/* gcc places a method that is defined outside its class at the class's name. */
static void add_declaration(struct check *check, const struct entry *entry) {
  if (!entry->name || !entry->line || !entry->column || entry->is_artificial) return;
  if (stands_at(check, entry, entry->line))
    check->last_in_place = MAX(check->last_in_place, entry->line);
  else if (entry->tag != DW_TAG_subprogram)
    g_array_append_vals(check->displaced, entry, 1);
}

/* A function, variable or parameter. */
struct declaration {
  Dwarf_Off offset;
  const char *path;
};

static void list_declarations(struct debug_info *info, Dwarf_Off scope, int depth, GArray *list) {
  struct debug_units *dwarf = debug_info_dwarf(info);
  g_autoptr(GArray) children = entry_children(dwarf, depth < MAX_NESTING ? scope : 0);
  FOR_EACH(struct child, child, children) {
    if (child->tag == DW_TAG_namespace || child->tag == DW_TAG_lexical_block)
      list_declarations(info, child->offset, depth + 1, list);
    if (child->tag != DW_TAG_subprogram && child->tag != DW_TAG_variable &&
        child->tag != DW_TAG_formal_parameter)
      continue;
    struct entry entry = entry_at(dwarf, child->offset);
    struct declaration found = {child->offset, debug_info_path(info, entry.unit, entry.file)};
    g_array_append_val(list, found);
  }
}

GArray *declarations_in(struct debug_info *info, uint64_t scope) {
  GArray *list = g_array_new(FALSE, FALSE, sizeof(struct declaration));
  list_declarations(info, scope, 0, list);
  return list;
}

static void add_declarations(struct check *check, const GArray *declarations, int depth) {
  FOR_EACH(const struct declaration, declaration, declarations) {
    if (g_strcmp0(declaration->path, check->path) != 0) continue;
    struct entry entry = entry_at(debug_info_dwarf(check->info), declaration->offset);
    add_declaration(check, &entry);
    g_autoptr(GArray) inner =
        depth < MAX_NESTING ? declarations_in(check->info, declaration->offset) : NULL;
    add_declarations(check, inner, depth + 1);
  }
}

static bool two_have_one_shift(const struct check *check) {
  g_autoptr(GHashTable) lines_by_shift = g_hash_table_new(NULL, NULL);
  unsigned searches = 0;
  FOR_EACH(const struct entry, entry, check->displaced) {
    if (entry->line <= check->last_in_place || searches++ >= MAX_SEARCHES) continue;
    for (uint64_t line = check->last_in_place + 1; line <= check->lines->len; line++) {
      if (!stands_at(check, entry, line)) continue;
      void *shift = GSIZE_TO_POINTER(line - entry->line);
      uint64_t other = GPOINTER_TO_SIZE(g_hash_table_lookup(lines_by_shift, shift));
      if (other && other != entry->line) return true;
      g_hash_table_insert(lines_by_shift, shift, GSIZE_TO_POINTER(entry->line));
    }
  }
  return false;
}

/* A name that is not at its place proves nothing, since a macro may have made it. But an edit moves
 * all that is below it: so two names must be found in their columns, equally many lines away, and
 * none after them may be in its place. */
bool lines_have_moved(struct debug_info *info, const GArray *declarations, const char *path) {
  g_autofree char *text = source_read(path, NULL);
  g_autoptr(GPtrArray) lines = g_ptr_array_new();
  g_autoptr(GArray) displaced = g_array_new(FALSE, FALSE, sizeof(struct entry));
  struct check check = {info, path, lines, displaced, 0};
  for (char *rest = text; rest;) g_ptr_array_add(lines, strsep(&rest, "\n"));
  if (text) add_declarations(&check, declarations, 1);
  return two_have_one_shift(&check);
}
