/* Applies the dynamic relocations to the slots as the linker left them. */
#include "nvmodel/binary/code/offset_table.h"

#include "nvmodel/binary/elf/cursor.h"

static void set_slot(GHashTable *slots, uint64_t slot, uint64_t content) {
  g_hash_table_insert(slots, GSIZE_TO_POINTER(slot), GSIZE_TO_POINTER(content ? content : slot));
}

static void add_slots(GHashTable *slots, const struct elf_file *file,
                      const struct elf_section *section) {
  g_autoptr(GBytes) content = elf_section_content(file, section);
  for (struct cursor cursor = cursor_at(content, 0); cursor_has_more(&cursor);) {
    uint64_t slot = section->header.sh_addr + cursor.at;
    set_slot(slots, slot, cursor_take(&cursor, sizeof slot));
  }
}

static void relocate(GHashTable *slots, Elf *elf, const struct elf_section *section) {
  Elf_Data *relocations = elf_getdata(section->handle, NULL);
  Elf_Data *symbols = elf_getdata(elf_getscn(elf, section->header.sh_link), NULL);
  GElf_Rela relocation;
  for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
    GElf_Sym symbol = {0};
    if (!g_hash_table_contains(slots, GSIZE_TO_POINTER(relocation.r_offset))) continue;
    gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol);
    uint64_t type = GELF_R_TYPE(relocation.r_info);
    set_slot(slots, relocation.r_offset,
             type == R_X86_64_RELATIVE   ? (uint64_t)relocation.r_addend
             : type == R_X86_64_GLOB_DAT ? symbol.st_value
                                         : 0);
  }
}

GHashTable *offset_table_read(const struct elf_file *file) {
  GHashTable *slots = g_hash_table_new(NULL, NULL);
  for (struct elf_section section = {0}; elf_file_next_section(file, &section);)
    if (g_str_equal(section.name, ".got")) add_slots(slots, file, &section);
  for (struct elf_section section = {0}; elf_file_next_section(file, &section);)
    if (section.header.sh_type == SHT_RELA && section.header.sh_flags & SHF_ALLOC)
      relocate(slots, file->elf, &section);
  return slots;
}

const char *offset_table_symbol(const struct elf_file *file, uint64_t slot) {
  for (struct elf_section section = {0}; elf_file_next_section(file, &section);) {
    if (section.header.sh_type != SHT_RELA) continue;
    Elf_Data *relocations = elf_getdata(section.handle, NULL);
    Elf_Scn *symbols = elf_getscn(file->elf, section.header.sh_link);
    GElf_Rela relocation;
    GElf_Shdr header;
    GElf_Sym symbol;
    for (int i = 0; gelf_getrela(relocations, i, &relocation); i++)
      if (relocation.r_offset == slot && gelf_getshdr(symbols, &header) &&
          gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(relocation.r_info), &symbol))
        return elf_strptr(file->elf, header.sh_link, symbol.st_name);
  }
  return NULL;
}
