/* Goes through a symbol table twice: to choose a least size, and to add what is that large. */
#include "maprt/plain/static_data.h"

#include "maprt/arrays.h"
#include "maprt/plain/addresses.h"
#include "maprt/plain/symbol_file.h"
#include "maprt/units.h"

#include <elf.h>

enum { BATCH = 512, SIZE_CLASSES = 64, PROCESS_SYMBOLS = 4096 };

struct survey {
  const struct segment_module *module;
  uint64_t least_size;
  uint32_t of_class[SIZE_CLASSES];
};

typedef void symbol_visitor(struct survey *survey, uintptr_t begin, uint64_t size);

static uint32_t room = PROCESS_SYMBOLS;

static void visit_data(struct symbol_file file, struct survey *survey, symbol_visitor *visit) {
  static Elf64_Sym symbols[BATCH];
  const struct segment_module *module = survey->module;
  for (uint64_t done = 0; done < file.size; done += sizeof symbols) {
    uint64_t wanted = file.size - done < sizeof symbols ? file.size - done : sizeof symbols;
    long bytes = system_call(SYS_pread64, file.descriptor, (long)symbols, (long)wanted,
                             (long)(file.offset + done));
    if (bytes != (long)wanted) return;
    for (const Elf64_Sym *symbol = symbols; symbol < symbols + wanted / sizeof *symbol; symbol++) {
      uintptr_t begin = module->bias + symbol->st_value;
      if (ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT && symbol->st_size >= survey->least_size &&
          symbol->st_shndx != SHN_UNDEF && begin >= module->begin && begin < module->end &&
          symbol->st_size <= module->end - begin)
        visit(survey, begin, symbol->st_size);
    }
  }
}

static void count_symbol(struct survey *survey, uintptr_t begin, uint64_t size) {
  if (!shadow_find(begin)) survey->of_class[SIZE_CLASSES - 1 - __builtin_clzl(size)]++;
}

/* A struct's arrays may be known to probes. Smaller ones than this step are found over ours. */
static bool is_taken(uintptr_t begin, uint64_t size) {
  if (!units_exist()) return shadow_find(begin);
  for (uint64_t offset = 0; offset < size; offset += SHADOW_SMALL_LIMIT)
    if (shadow_find(begin + offset)) return true;
  return units_hold(begin);
}

static void add_symbol(struct survey *survey, uintptr_t begin, uint64_t size) {
  (void)survey;
  if (!room || is_taken(begin, size)) return;
  uint32_t gate = address_gate(ADDRESS_SYMBOL, begin, size);
  if (!gate) return;
  room--;
  arrays_add_static(gate, begin, size);
}

/* A module takes half of the room at most, so that later ones get some. */
static uint64_t size_that_fits(const struct survey *survey) {
  uint64_t count = 0;
  for (int size_class = SIZE_CLASSES - 2; size_class >= 0; size_class--)
    if ((count += survey->of_class[size_class]) > room / 2) return (uint64_t)2 << size_class;
  return count ? survey->least_size : 0;
}

void static_data_add(const struct segment_module *module, uint64_t least_size) {
  struct symbol_file file = symbol_file_open(module);
  struct survey survey = {.module = module, .least_size = least_size};
  visit_data(file, &survey, count_symbol);
  survey.least_size = size_that_fits(&survey);
  if (survey.least_size) visit_data(file, &survey, add_symbol);
  symbol_file_close(file);
}
