/* Looks up and demangles the symbols of functions and variables. */
#include "nvmodel/binary/elf/symbols.h"

#include "format/table.h"

#include "nvmodel/binary/elf/debug_file.h"
#include "nvmodel/containers/by_address.h"
#include "nvmodel/model/nouns.h"

#include <lzma.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1
#include <demangle.h>

enum { LARGEST_MINI_DEBUG_INFO = 1 << 30 };

struct symbols {
  GArray *sorted;
  GStringChunk *names;
};

/* A walk through the symbol tables of one type, or of both for SHT_NULL. */
struct walk {
  Elf *elf;
  unsigned type;
  Elf_Scn *section;
  GElf_Shdr header;
  Elf_Data *data;
  int index;
  GElf_Sym entry;
};

static bool next_symbol(struct walk *walk) {
  while (!walk->data || !gelf_getsym(walk->data, walk->index++, &walk->entry)) {
    if (!(walk->section = elf_nextscn(walk->elf, walk->section))) return false;
    unsigned type = gelf_getshdr(walk->section, &walk->header) ? walk->header.sh_type : SHT_NULL;
    bool is_wanted = walk->type ? type == walk->type : type == SHT_SYMTAB || type == SHT_DYNSYM;
    walk->data = is_wanted ? elf_getdata(walk->section, NULL) : NULL;
    walk->index = 0;
  }
  return true;
}

static char *name_of(const struct walk *walk) {
  return elf_strptr(walk->elf, walk->header.sh_link, walk->entry.st_name);
}

static void add_file(struct symbols *symbols, Elf *elf) {
  for (struct walk walk = {.elf = elf}; next_symbol(&walk);) {
    const GElf_Sym *entry = &walk.entry;
    int type = GELF_ST_TYPE(entry->st_info);
    if ((type != STT_FUNC && type != STT_OBJECT) || !entry->st_size) continue;
    const char *name = name_of(&walk);
    if (!name || entry->st_shndx == SHN_UNDEF) continue;
    struct symbol symbol = {entry->st_value, entry->st_value + entry->st_size,
                            g_string_chunk_insert(symbols->names, name)};
    g_array_append_val(symbols->sorted, symbol);
  }
}

/* Distributions strip the symbols under which `memcpy` and `exp` really run, and ship them apart.
 */
static void add_debug_file(struct symbols *symbols, const struct elf_file *file) {
  struct elf_file *debug_file = debug_file_open(file, NULL);
  if (debug_file) add_file(symbols, debug_file->elf);
  elf_file_close(debug_file);
}

/* NULL unless the whole stream is sound. */
static GByteArray *unpack_xz(GBytes *packed) {
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  lzma_stream stream = LZMA_STREAM_INIT;
  lzma_ret status = lzma_stream_decoder(&stream, LARGEST_MINI_DEBUG_INFO, 0);
  stream.next_in = g_bytes_get_data(packed, &stream.avail_in);
  while (status == LZMA_OK && bytes->len < LARGEST_MINI_DEBUG_INFO) {
    uint8_t block[1 << 16];
    stream.next_out = block;
    stream.avail_out = sizeof block;
    status = lzma_code(&stream, LZMA_FINISH);
    g_byte_array_append(bytes, block, sizeof block - stream.avail_out);
  }
  lzma_end(&stream);
  return status == LZMA_STREAM_END ? g_steal_pointer(&bytes) : NULL;
}

/* Others keep them in the stripped binary, as a compressed ELF file. */
static void add_mini_debug_info(struct symbols *symbols, const struct elf_file *file) {
  g_autoptr(GBytes) packed = elf_file_section(file, ".gnu_debugdata");
  g_autoptr(GByteArray) image = unpack_xz(packed);
  Elf *elf = image ? elf_memory((char *)image->data, image->len) : NULL;
  add_file(symbols, elf);
  elf_end(elf);
}

/* Among aliases the shortest comes last, and is found: `malloc` rather than `__libc_malloc`. */
static int compare_symbols(const void *left, const void *right) {
  const struct symbol *a = left, *b = right;
  if (a->begin != b->begin) return a->begin < b->begin ? -1 : 1;
  return (int)strlen(b->name) - (int)strlen(a->name);
}

struct symbols *symbols_read(const struct elf_file *file) {
  struct symbols *symbols = g_new(struct symbols, 1);
  symbols->sorted = g_array_new(FALSE, FALSE, sizeof(struct symbol));
  symbols->names = g_string_chunk_new(1 << 16);
  add_file(symbols, file->elf);
  add_mini_debug_info(symbols, file);
  add_debug_file(symbols, file);
  g_array_sort(symbols->sorted, compare_symbols);
  return symbols;
}

void symbols_free(struct symbols *symbols) {
  if (!symbols) return;
  g_array_unref(symbols->sorted);
  g_string_chunk_free(symbols->names);
  g_free(symbols);
}

const char *symbols_find(const struct symbols *symbols, uint64_t address) {
  size_t count = count_at_or_below(symbols->sorted, address);
  if (!count) return NULL;
  const struct symbol *symbol = &g_array_index(symbols->sorted, struct symbol, count - 1);
  return address < symbol->end ? symbol->name : NULL;
}

GArray *symbols_within(const struct symbols *symbols, uint64_t address, uint64_t size) {
  GArray *found = g_array_new(FALSE, FALSE, sizeof(struct symbol));
  for (size_t i = count_at_or_below(symbols->sorted, address + size - 1); i-- > 0;) {
    const struct symbol *symbol = &g_array_index(symbols->sorted, struct symbol, i);
    if (symbol->begin < address) break;
    bool is_alias = i + 1 < symbols->sorted->len && symbol[1].begin == symbol->begin;
    if (!is_alias) g_array_append_vals(found, symbol, 1);
  }
  return found;
}

GHashTable *symbols_dynamic(const struct elf_file *file) {
  GHashTable *symbols = g_hash_table_new(g_str_hash, g_str_equal);
  for (struct walk walk = {file ? file->elf : NULL, .type = SHT_DYNSYM}; next_symbol(&walk);) {
    int type = GELF_ST_TYPE(walk.entry.st_info);
    unsigned traits =
        type == STT_FUNC || type == STT_GNU_IFUNC ? SYMBOL_IS_FUNCTION : SYMBOL_IS_DATA;
    if (walk.entry.st_shndx == SHN_UNDEF) traits |= SYMBOL_IS_IMPORTED;
    char *name = name_of(&walk);
    if (name) g_hash_table_insert(symbols, name, GUINT_TO_POINTER(traits));
  }
  return symbols;
}

static bool is_other_source(const char *name, GHashTable *known) {
  const char *extension = strrchr(name, '.');
  return extension && g_ascii_tolower(extension[1]) == 'c' && !g_str_has_prefix(name, "crt") &&
         !g_hash_table_contains(known, name);
}

/* An object's local symbols follow its file's name, and an initialiser is a local function. */
const char *symbols_other_source(const struct elf_file *file, GHashTable *known) {
  const char *source = NULL;
  for (struct walk walk = {file->elf, .type = SHT_SYMTAB}; next_symbol(&walk);) {
    if (walk.entry.st_info == GELF_ST_INFO(STB_LOCAL, STT_FUNC) && source &&
        GELF_ST_VISIBILITY(walk.entry.st_other) == STV_DEFAULT)
      return source;
    if (GELF_ST_TYPE(walk.entry.st_info) != STT_FILE) continue;
    const char *path = name_of(&walk);
    source = path && is_other_source(file_name(path), known) ? file_name(path) : NULL;
  }
  return NULL;
}

/* `std::vector<double>::at` becomes `std::vector::at`; `operator<<` stays. */
static void drop_template_arguments(char *name) {
  char *out = name;
  int depth = 0;
  for (const char *in = name; *in; in++) {
    if (!depth && g_str_has_prefix(in, "operator")) {
      memmove(out, in, strlen(in) + 1);
      return;
    }
    depth += *in == '<';
    if (!depth) *out++ = *in;
    depth -= depth && *in == '>';
  }
  *out = '\0';
}

char *symbol_source_name(const char *symbol) {
  g_autofree char *stem = g_strndup(symbol, *symbol ? 1 + strcspn(symbol + 1, ".@") : 0);
  char *name = cplus_demangle_v3(stem, DMGL_ANSI);
  const char *in_module = g_str_has_prefix(stem, "__") ? strstr(stem, "_MOD_") : NULL;
  if (!name && in_module) name = g_strdup(in_module + strlen("_MOD_"));
  if (!name) name = g_steal_pointer(&stem);
  drop_template_arguments(name);
  char *clone = strstr(name, TABLE_CLONE_SUFFIX);
  if (clone) *clone = 0;
  return name;
}
