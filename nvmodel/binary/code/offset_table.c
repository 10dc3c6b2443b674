/* Applies the dynamic relocations to the entries as the linker left them. */
#include "nvmodel/binary/code/offset_table.h"

#include "nvmodel/binary/arch/processor.h"
#include "nvmodel/binary/elf/cursor.h"
#include "nvmodel/containers/maps.h"

static void add_entries(GHashTable *table, const struct elf_file *file,
                        const struct elf_section *section) {
  g_autoptr(GBytes) bytes = elf_section_content(file, section);
  for (struct cursor cursor = cursor_at(bytes, 0); cursor_has_more(&cursor);) {
    uint64_t address = section->header.sh_addr + cursor.at;
    uint64_t content = cursor_take(&cursor, sizeof address);
    struct offset_entry *entry = g_new0(struct offset_entry, 1);
    if (g_str_equal(section->name, ".got")) entry->content = content ? content : address;
    g_hash_table_insert(table, GSIZE_TO_POINTER(address), entry);
  }
}

static void relocate(GHashTable *table, Elf *elf, const struct elf_section *section) {
  Elf_Data *relocations = elf_getdata(section->handle, NULL);
  Elf_Scn *symbols = elf_getscn(elf, section->header.sh_link);
  GElf_Rela relocation;
  for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
    struct offset_entry *entry = g_hash_table_lookup(table, GSIZE_TO_POINTER(relocation.r_offset));
    GElf_Sym symbol = {0};
    GElf_Shdr header;
    if (!entry) continue;
    if (gelf_getshdr(symbols, &header) &&
        gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(relocation.r_info), &symbol))
      entry->symbol = elf_strptr(elf, header.sh_link, symbol.st_name);
    uint64_t type = GELF_R_TYPE(relocation.r_info);
    uint64_t content = type == processor.relative_relocation ? (uint64_t)relocation.r_addend
                       : type == processor.symbol_relocation ? symbol.st_value
                                                             : 0;
    if (entry->content) entry->content = content ? content : relocation.r_offset;
  }
}

GHashTable *offset_table_read(const struct elf_file *file) {
  GHashTable *table = map_of_structs();
  for (struct elf_section section = {0}; elf_file_next_section(file, &section);)
    if (g_str_equal(section.name, ".got") || g_str_equal(section.name, ".got.plt"))
      add_entries(table, file, &section);
  for (struct elf_section section = {0}; elf_file_next_section(file, &section);)
    if (section.header.sh_type == SHT_RELA && section.header.sh_flags & SHF_ALLOC)
      relocate(table, file->elf, &section);
  return table;
}
