/* Walks the loader's list of modules, and reads their notes. */
#include "maprt/process/modules.h"

#include "format/libraries.h"
#include "maprt/checks/checks.h"
#include "maprt/counting/focus.h"
#include "maprt/counting/suballocations.h"
#include "maprt/counting/units.h"
#include "maprt/elf/identity.h"
#include "maprt/os/images.h"
#include "maprt/publishing/copies.h"
#include "maprt/publishing/publish.h"
#include "maprt/segment/segment.h"
#include "maprt/shadow/shadow.h"
#include "maprt/uninstrumented/owners.h"
#include "maprt/unwind/code.h"

#include <string.h>
#include <unistd.h>

struct module {
  struct segment_module entry;
  struct dl_phdr_info info; /* while it is loaded */
  uint64_t name_hash;
  uint32_t change; /* the number of its latest loading or unloading */
  bool loaded;
  bool seen;
  bool has_units;
};

static struct module modules[MAX_MODULES];
static uint32_t module_count, change_count;
static unsigned long long loads_seen;
static struct series entries = {.kind = CHUNK_MODULES, .entry_size = sizeof(struct segment_module)};

void modules_rewrite(void) {
  series_restart(&entries);
  for (uint32_t i = 0; i < module_count; i++) series_add(&entries, &modules[i].entry);
}

static void read_notes(const struct dl_phdr_info *info, note_reader *read, void *module) {
  FOR_EACH_SEGMENT(header, info, PT_NOTE) {
    notes_read(header, (const char *)(info->dlpi_addr + header->p_vaddr), read, module);
  }
}

static void read_unit(const ElfW(Nhdr) * note, const char *payload, void *data) {
  struct module *module = data;
  int32_t offset;
  if (!note_read_unit(note, payload, &offset)) return;
  module->has_units = true;
  uintptr_t address = (uintptr_t)payload + (uintptr_t)(intptr_t)offset;
  struct __parlance_unit *unit = (struct __parlance_unit *)address;
  if (!offset || address < module->entry.begin || address >= module->entry.end ||
      !unit_number(unit, module->entry.id))
    return;
  checks_open(unit);
  unit_open(unit, module->entry.id);
}

/* The path must be good in another folder. `realpath` might allocate. */
static void set_path(struct segment_module *entry, const char *name) {
  size_t room = sizeof entry->path - 1;
  if (!*name) {
    if (readlink("/proc/self/exe", entry->path, room) < 0) entry->path[0] = '\0';
    return;
  }
  if (*name != '/' && strchr(name, '/') && getcwd(entry->path, room))
    entry->path[strlen(entry->path)] = '/';
  strncat(entry->path, name, room - strlen(entry->path));
}

static enum image_role role_of(const struct segment_module *entry) {
  static const char *const system_names[] = {"/ld-linux", "/libc.so", NULL};
  uintptr_t own = (uintptr_t)&module_count;
  if (own >= entry->begin && own < entry->end) return IMAGE_OWN;
  if (text_after(file_name_of(entry->path), FORTRAN_LIBRARY)) return IMAGE_FORTRAN;
  bool is_system =
      is_openmp_library(entry->path) || starts_with_any(strrchr(entry->path, '/'), system_names);
  return is_system ? IMAGE_SYSTEM : IMAGE_USER;
}

static struct module *find_module(const struct dl_phdr_info *info) {
  uint64_t hash = hash_text(0, info->dlpi_name);
  for (uint32_t i = 0; i < module_count; i++)
    if (modules[i].entry.bias == info->dlpi_addr && modules[i].name_hash == hash)
      return &modules[i];
  return NULL;
}

static struct module *add_module(const struct dl_phdr_info *info) {
  if (module_count == MAX_MODULES) {
    segment_count_loss(LOSS_RECORDS);
    return NULL;
  }
  struct module *module = &modules[module_count];
  module->entry.id = module_count++;
  module->name_hash = hash_text(0, info->dlpi_name);
  set_path(&module->entry, info->dlpi_name);
  module_set_extent(&module->entry, info);
  read_notes(info, note_read_build_id, &module->entry);
  if (!module->entry.build_id_size) module_set_stamp(&module->entry);
  series_add(&entries, &module->entry);
  return module;
}

static void set_loaded(struct module *module, bool loaded) {
  const struct segment_module *entry = &module->entry;
  if (module->loaded == loaded || entry->end <= entry->begin) return;
  module->loaded = loaded;
  module->change = ++change_count;
  LOG("module %u %s at %lx: %s", entry->id, loaded ? "loaded" : "unloaded", entry->begin,
      entry->path);
  if (!loaded) focus_forget_module(entry->id);
  if (!loaded) code_remove_module(entry->id);
  suballocations_end_within(entry->begin, entry->end - entry->begin);
  shadow_erase(entry->begin, entry->end - entry->begin);
  images_set(entry->id, entry->begin, entry->end, loaded ? role_of(entry) : IMAGE_ABSENT);
}

/* An uninstrumented program is worth a copy only if it is the user's, and is worth a segment. */
static void keep_copy(const struct module *module) {
  static const char *const installed[] = {"/usr/", "/bin/", "/sbin/", "/lib", "/opt/", NULL};
  const struct segment_module *entry = &module->entry;
  if (module->has_units)
    copies_keep(entry);
  else if (entry->id == 0 && *entry->path && !starts_with_any(entry->path, installed))
    publish_with_copy(entry);
}

static int discover_one(struct dl_phdr_info *info, size_t size, void *unused) {
  (void)size, (void)unused;
  struct module *module = find_module(info);
  if (!module) module = add_module(info);
  if (!module) return 0;
  bool is_new = !module->loaded;
  module->info = *info;
  set_loaded(module, true);
  read_notes(info, read_unit, module);
  if (module->loaded) owners_add_module(&module->entry, info, module->has_units);
  if (is_new) keep_copy(module);
  return 0;
}

static int mark_seen(struct dl_phdr_info *info, size_t size, void *unused) {
  (void)size, (void)unused;
  struct module *module = find_module(info);
  if (module) module->seen = true;
  return 0;
}

/* This and the next two run as callbacks so as to hold the loader's lock, which is recursive. */
static int forget_unloaded(struct dl_phdr_info *first, size_t size, void *unused) {
  (void)first, (void)size, (void)unused;
  for (uint32_t i = 0; i < module_count; i++) modules[i].seen = false;
  dl_iterate_phdr(mark_seen, NULL);
  for (uint32_t i = 0; i < module_count; i++)
    if (!modules[i].seen) set_loaded(&modules[i], false);
  return 1;
}

static int discover_all(struct dl_phdr_info *first, size_t size, void *unused) {
  if (first->dlpi_adds == loads_seen) return 1;
  loads_seen = first->dlpi_adds;
  forget_unloaded(first, size, unused);
  dl_iterate_phdr(discover_one, NULL);
  return 1;
}

struct visit {
  uint32_t *seen;
  module_visitor *visitor;
};

static int visit_changes(struct dl_phdr_info *first, size_t size, void *data) {
  (void)first, (void)size;
  const struct visit *visit = data;
  for (int loaded = false; loaded <= true && *visit->seen < change_count; loaded++)
    for (const struct module *at = modules; at < modules + module_count; at++)
      if (at->change > *visit->seen && at->loaded == loaded)
        visit->visitor(&at->entry, loaded ? &at->info : NULL);
  *visit->seen = change_count;
  return 1;
}

void modules_visit_changes(uint32_t *seen, module_visitor *visitor) {
  dl_iterate_phdr(visit_changes, &(struct visit){seen, visitor});
}

void modules_discover(void) { dl_iterate_phdr(discover_all, NULL); }
void modules_forget_unloaded(void) { dl_iterate_phdr(forget_unloaded, NULL); }
