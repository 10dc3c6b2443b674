/* Goes through a symbol table twice: to choose a least size, and to add what is that large. */
#include "maprt/uninstrumented/static_data.h"

#include "maprt/counting/units.h"
#include "maprt/elf/symbol_file.h"
#include "maprt/memory/arrays.h"
#include "maprt/sas/addresses.h"

#include <elf.h>

enum { BATCH = 512, SIZE_CLASSES = 64, PROCESS_SYMBOLS = 4096 };

struct scan {
  const struct segment_module *module;
  uint64_t least_size;
  uint32_t of_class[SIZE_CLASSES];
};

typedef void symbol_visitor(struct scan *scan, uintptr_t begin, uint64_t size);

static uint32_t room = PROCESS_SYMBOLS;

static bool is_wanted(const struct scan *scan, uintptr_t begin, uint64_t size) {
  const struct segment_module *module = scan->module;
  return size >= scan->least_size && begin >= module->begin && begin < module->end &&
         size <= module->end - begin;
}

static void visit_data(struct symbol_file file, struct scan *scan, symbol_visitor *visit) {
  static Elf64_Sym symbols[BATCH];
  const struct segment_module *module = scan->module;
  for (uint64_t done = 0; done < file.size; done += sizeof symbols) {
    uint64_t wanted = lesser(file.size - done, sizeof symbols);
    if (!system_read_at(file.descriptor, symbols, wanted, file.offset + done)) return;
    for (const Elf64_Sym *symbol = symbols; symbol < symbols + wanted / sizeof *symbol; symbol++) {
      uintptr_t begin = module->bias + symbol->st_value;
      if (ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT && symbol->st_shndx != SHN_UNDEF &&
          is_wanted(scan, begin, symbol->st_size))
        visit(scan, begin, symbol->st_size);
    }
  }
}

static void count_symbol(struct scan *scan, uintptr_t begin, uint64_t size) {
  if (!shadow_find(begin)) scan->of_class[SIZE_CLASSES - 1 - __builtin_clzl(size)]++;
}

/* A struct's arrays may be known to probes. Smaller ones than this step are found over ours. */
static bool is_taken(uintptr_t begin, uint64_t size) {
  if (!units_exist()) return shadow_find(begin);
  for (uint64_t offset = 0; offset < size; offset += SHADOW_SMALL_LIMIT)
    if (shadow_find(begin + offset)) return true;
  return units_hold(begin);
}

static void add_symbol(struct scan *scan, uintptr_t begin, uint64_t size) {
  (void)scan;
  if (!room || is_taken(begin, size)) return;
  uint32_t slot = address_slot(ADDRESS_SYMBOL, begin, size);
  if (!slot) return;
  room--;
  arrays_add_static(slot, begin, size);
}

/* Compressed symbols cannot be read here, so a section stands for all that are in it. */
static void add_sections(struct symbol_file file, struct scan *scan) {
  const struct segment_module *module = scan->module;
  for (unsigned i = 0; i < file.section_count; i++) {
    Elf64_Shdr section = {0};
    system_read_at(file.descriptor, &section, sizeof section,
                   file.sections_offset + i * sizeof section);
    uintptr_t begin = module->bias + section.sh_addr;
    bool is_data = (section.sh_type == SHT_PROGBITS || section.sh_type == SHT_NOBITS) &&
                   (section.sh_flags & (SHF_WRITE | SHF_TLS)) == SHF_WRITE;
    if (is_data && is_wanted(scan, begin, section.sh_size))
      add_symbol(scan, begin, section.sh_size);
  }
}

/* A module takes half of the room at most, so that later ones get some. */
static uint64_t size_that_fits(const struct scan *scan) {
  uint64_t count = 0;
  for (int size_class = SIZE_CLASSES - 2; size_class >= 0; size_class--)
    if ((count += scan->of_class[size_class]) > room / 2) return (uint64_t)2 << size_class;
  return count ? scan->least_size : 0;
}

void static_data_add(const struct segment_module *module, uint64_t least_size) {
  struct symbol_file file = symbol_file_open(module);
  struct scan scan = {.module = module, .least_size = least_size};
  add_sections(file, &scan);
  visit_data(file, &scan, count_symbol);
  scan.least_size = size_that_fits(&scan);
  if (scan.least_size) visit_data(file, &scan, add_symbol);
  system_close(file.descriptor);
}
