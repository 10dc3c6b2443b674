/* Keeps each module's unwind tables, and tells the user's code from the system's. */
#include "maprt/unwind/code.h"

#include "format/libraries.h"
#include "maprt/counting/units.h"
#include "maprt/elf/symbol_file.h"
#include "maprt/os/images.h"
#include "maprt/unwind/static_data.h"

/* The least static data that is taken for an array. Beside probes, which know their own arrays,
 * and in the system's programs, which are mostly shells, only what is large is worth it. */
enum { SMALL_DATA = 32, LARGE_DATA = 4096 };

static struct module_code {
  struct span_of_memory text;
  struct unwind_tables tables;
  enum code_owner owner;
  bool is_loaded;
} modules[MAX_MODULES];
static uint32_t module_count;

bool has_uninstrumented_code;
uint32_t code_epoch;
struct known_code known_code[1 << KNOWN_CODE_BITS];

static bool is_installed(const char *path) {
  static const char *const folders[] = {"/lib/", "/lib64/",   "/usr/lib/",  "/usr/lib64/",
                                        "/bin/", "/usr/bin/", "/usr/sbin/", NULL};
  return *path != '/' || starts_with_any(path, folders);
}

static enum code_owner owner_of(const struct segment_module *entry, bool has_units) {
  enum image_role role = images_role_of(entry->begin);
  if (has_units) return CODE_BESIDE_PROBES;
  if (role == IMAGE_OWN || is_openmp_library(entry->path)) return CODE_RUNTIME;
  if (is_runtime_library(entry->path)) return CODE_LIBRARY;
  bool is_users = entry->id == 0 || !is_installed(entry->path) || symbol_file_is_installed(entry);
  return is_users ? CODE_UNINSTRUMENTED : CODE_LIBRARY;
}

void code_add_module(const struct segment_module *entry, const struct dl_phdr_info *info,
                     bool has_units) {
  struct module_code *module = &modules[entry->id];
  if (module->is_loaded) return;
  *module =
      (struct module_code){.owner = owner_of(entry, has_units), .tables = unwind_tables_of(info)};
  FOR_EACH_SEGMENT(header, info, PT_LOAD) {
    if (header->p_flags & PF_R && header->p_flags & PF_X &&
        header->p_memsz > module->text.end - module->text.begin)
      module->text = dynamic_span(info, header);
  }
  STORE(module->is_loaded, true);
  if (entry->id >= module_count) STORE(module_count, entry->id + 1);
  bool is_system_program =
      entry->id == 0 && is_installed(entry->path) && !symbol_file_is_installed(entry);
  if (module->owner == CODE_UNINSTRUMENTED && !is_system_program)
    STORE(has_uninstrumented_code, true);
  if (module->owner >= CODE_UNINSTRUMENTED)
    static_data_add(entry, has_units || is_system_program ? LARGE_DATA : SMALL_DATA);
}

void code_remove_module(uint32_t id) {
  if (!modules[id].is_loaded) return;
  STORE(modules[id].is_loaded, false);
  for (size_t i = 0; i < sizeof known_code / sizeof *known_code; i++)
    if (PEEK(known_code[i].check)) POKE(known_code[i].check, 0);
  ADD(code_epoch, 1);
}

static struct code_facts facts_in(const struct module_code *module, uintptr_t instruction) {
  struct span_of_memory function = {0};
  struct frame_rule rule = frame_rule_at(&module->tables, instruction, &function);
  bool is_readable = function.begin >= module->text.begin && function.end <= module->text.end;
  bool is_probed = module->owner == CODE_BESIDE_PROBES &&
                   (!is_readable || machine_code_has_probes(function, units_hold));
  return (struct code_facts){rule.base_offset, rule.pointer_offset, rule.base, rule.pointer,
                             is_probed ? CODE_PROBED : module->owner};
}

struct code_facts code_learn(uintptr_t instruction, struct known_code *known) {
  for (uint32_t i = 0, count = LOAD(module_count); i < count; i++) {
    const struct module_code *module = &modules[i];
    if (!LOAD(module->is_loaded) || instruction < module->text.begin ||
        instruction >= module->text.end)
      continue;
    union packed_facts packed = {facts_in(module, instruction)};
    POKE(known->facts, packed.bits);
    POKE(known->check, instruction ^ hash_word(packed.bits));
    return packed.facts;
  }
  return (struct code_facts){0};
}
