/* Goes by a module's path, and by whether it has debug information. */
#include "maprt/uninstrumented/owners.h"

#include "format/libraries.h"
#include "maprt/elf/symbol_file.h"
#include "maprt/os/images.h"
#include "maprt/uninstrumented/static_data.h"

/* The least static data that is taken for an array. Beside probes, which know their own arrays,
 * and in the system's programs, which are mostly shells, only what is large is worth it. */
enum { SMALL_DATA = 32, LARGE_DATA = 4096 };

static bool is_installed(const char *path) {
  static const char *const folders[] = {"/lib/", "/lib64/",   "/usr/lib/",  "/usr/lib64/",
                                        "/bin/", "/usr/bin/", "/usr/sbin/", NULL};
  return *path != '/' || starts_with_any(path, folders);
}

static enum code_owner owner_of(const struct segment_module *entry, bool has_units) {
  enum image_role role = images_role_of(entry->begin);
  if (has_units) return CODE_INSTRUMENTED;
  if (role == IMAGE_OWN || is_openmp_library(entry->path)) return CODE_RUNTIME;
  if (is_runtime_library(entry->path)) return CODE_LIBRARY;
  bool is_users = entry->id == 0 || !is_installed(entry->path) || symbol_file_is_installed(entry);
  return is_users ? CODE_UNINSTRUMENTED : CODE_LIBRARY;
}

enum code_owner owners_add_data(const struct segment_module *entry, bool has_units) {
  enum code_owner owner = owner_of(entry, has_units);
  bool is_system_program =
      entry->id == 0 && is_installed(entry->path) && !symbol_file_is_installed(entry);
  if (owner == CODE_UNINSTRUMENTED && !is_system_program) STORE(has_uninstrumented_code, true);
  if (owner >= CODE_UNINSTRUMENTED)
    static_data_add(entry, has_units || is_system_program ? LARGE_DATA : SMALL_DATA);
  return owner;
}

void owners_add_module(const struct segment_module *entry, const struct dl_phdr_info *info,
                       bool has_units) {
  if (code_has_module(entry->id)) return;
  struct module_code module = {.owner = owners_add_data(entry, has_units),
                               .tables = unwind_tables_of(info)};
  FOR_EACH_SEGMENT(header, info, PT_LOAD) {
    if (header->p_flags & PF_R && header->p_flags & PF_X &&
        header->p_memsz > module.text.end - module.text.begin)
      module.text = dynamic_span(info, header);
  }
  code_add_module(entry->id, module);
}
