/* Finds ELF headers among the mappings, and reads each module's from the process's memory. */
#include "attach/target/binaries.h"

#include "attach/target/mappings.h"
#include "attach/target/memory.h"
#include "format/copies.h"
#include "format/libraries.h"
#include "instrumenter/wrapper/system/scratch.h"
#include "maprt/counting/units.h"
#include "maprt/elf/identity.h"
#include "maprt/os/images.h"
#include "maprt/sas/slots.h"
#include "maprt/segment/segment.h"
#include "maprt/uninstrumented/owners.h"
#include "nvmodel/containers/for_each.h"

#include <sys/stat.h>

enum { LARGEST_NOTES = 16 << 20 };

GPtrArray *binaries;
static struct model model;
static GHashTable *modules;

struct note_walk {
  struct binary *binary;
  const char *copy;
  uint64_t address; /* of what that is a copy of */
};

static GArray *read_static_arrays(uint64_t address) {
  GArray *arrays = g_array_new(TRUE, FALSE, sizeof(struct __parlance_static_array));
  for (struct __parlance_static_array array;
       memory_read(address, &array, sizeof array) && array.size; address += sizeof array)
    g_array_append_val(arrays, array);
  return arrays;
}

static void add_unit(struct binary *binary, uint64_t address) {
  struct loaded_unit unit = {.address = address};
  if (!memory_read(address, &unit.header, sizeof unit.header)) return;
  binary->has_other_probes |= unit.header.version != __parlance_probes_version;
  uint64_t count = unit.header.slot_count + unit.header.check_count;
  unit.tables = g_hash_table_lookup(binary->module->units, &unit.header.id);
  if (unit.header.version != __parlance_probes_version || !unit.tables || count > MAX_SLOTS) return;
  g_autofree unsigned long *traits = g_new(unsigned long, count + 1);
  g_autoptr(GArray) arrays = read_static_arrays((uintptr_t)unit.header.static_arrays);
  struct __parlance_unit copy = unit.header;
  copy.traits = traits;
  copy.static_arrays = (const void *)arrays->data;
  if (memory_read((uintptr_t)unit.header.traits, traits, count * sizeof *traits))
    unit.first_slot = unit_list(&copy, address, binary->entry.id);
  if (unit.first_slot) g_array_append_val(binary->units, unit);
}

static void read_unit(const ElfW(Nhdr) * note, const char *payload, void *data) {
  const struct note_walk *walk = data;
  int32_t offset;
  if (note_read_unit(note, payload, &offset) && offset)
    add_unit(walk->binary, walk->address + (uint64_t)(payload - walk->copy + offset));
}

static void read_build_id(const ElfW(Nhdr) * note, const char *payload, void *data) {
  note_read_build_id(note, payload, &((struct note_walk *)data)->binary->entry);
}

static void read_notes(struct binary *binary, note_reader *read) {
  FOR_EACH_SEGMENT(header, &binary->info, PT_NOTE) {
    g_autofree char *copy = header->p_memsz < LARGEST_NOTES ? g_malloc(header->p_memsz + 1) : NULL;
    struct note_walk walk = {binary, copy, dynamic_span(&binary->info, header).begin};
    if (copy && memory_read(walk.address, copy, header->p_memsz))
      notes_read(header, copy, read, &walk);
  }
}

/* False unless the mapping starts a module that the loader has loaded, and not one that the program
 * reads as data. */
static bool read_headers(const struct mapping *mapping, struct dl_phdr_info *info) {
  ElfW(Ehdr) identity;
  if (!memory_read(mapping->begin, &identity, sizeof identity) ||
      memcmp(identity.e_ident, ELFMAG, SELFMAG) != 0 || identity.e_ident[EI_CLASS] != ELFCLASS64)
    return false;
  ElfW(Phdr) *headers = g_new0(ElfW(Phdr), identity.e_phnum);
  *info = (struct dl_phdr_info){.dlpi_phdr = headers, .dlpi_phnum = identity.e_phnum};
  memory_read(mapping->begin + identity.e_phoff, headers, identity.e_phnum * sizeof *headers);
  const ElfW(Phdr) *first = dynamic_segment(info, PT_LOAD);
  if (first) info->dlpi_addr = mapping->begin - (first->p_vaddr - first->p_offset);
  FOR_EACH_SEGMENT(header, info, PT_LOAD) {
    const struct mapping *code = mapping_at(dynamic_span(info, header).begin);
    if (header->p_flags & PF_X && code && code->is_code) return true;
  }
  g_free(headers);
  return false;
}

/* The program may have been rebuilt since it started, or be in a container. */
static void keep_copy(const struct segment_module *entry) {
  g_autofree char *own = entry->id ? g_strdup_printf("/proc/%d/root%s", target_pid, entry->path)
                                   : g_strdup_printf("/proc/%d/exe", target_pid);
  struct stat theirs, ours;
  if (stat(own, &theirs) ||
      (entry->id && stat(entry->path, &ours) == 0 && ours.st_ino == theirs.st_ino))
    return;
  char name[COPY_NAME_SIZE];
  copy_name(entry, name);
  g_autofree char *copy = g_build_filename(model.segment_folder, name, NULL);
  if (scratch_copy(own, copy))
    utimensat(AT_FDCWD, copy, (struct timespec[]){theirs.st_atim, theirs.st_mtim}, 0);
}

static void add_binary(const struct mapping *mapping, struct dl_phdr_info info) {
  static struct series entries = {.kind = CHUNK_MODULES,
                                  .entry_size = sizeof(struct segment_module)};
  struct binary *binary = g_new0(struct binary, 1);
  struct segment_module *entry = &binary->entry;
  binary->info = info;
  binary->units = g_array_new(FALSE, FALSE, sizeof(struct loaded_unit));
  entry->id = binaries->len;
  g_strlcpy(entry->path, mapping->path, sizeof entry->path);
  module_set_extent(entry, &info);
  read_notes(binary, read_build_id);
  if (!entry->build_id_size) module_set_stamp(entry);
  series_add(&entries, entry);
  keep_copy(entry);
  g_autoptr(GArray) no_units = g_array_new(FALSE, FALSE, sizeof(struct segment_unit));
  binary->module = modules_load(&model, modules, entry, no_units);
  read_notes(binary, read_unit);
  struct segment_module readable = *entry;
  if (!entry->id) g_snprintf(readable.path, sizeof readable.path, "/proc/%d/exe", target_pid);
  binary->is_users = owners_add_data(&readable, binary->units->len) >= CODE_UNINSTRUMENTED;
  binary->is_openmp = is_openmp_library(entry->path);
  g_ptr_array_add(binaries, binary);
}

static void discover(const GArray *mappings, const char *only_path) {
  FOR_EACH(const struct mapping, mapping, mappings) {
    bool is_file = *mapping->path == '/' && !g_str_has_prefix(mapping->path, "/dev/");
    struct dl_phdr_info info;
    if (!mapping->offset && (is_file || g_str_equal(mapping->path, "[vdso]")) &&
        (!only_path || g_str_has_prefix(only_path, mapping->path)) && binaries->len < MAX_MODULES &&
        !binary_at(mapping->begin) && read_headers(mapping, &info))
      add_binary(mapping, info);
  }
}

void binaries_discover(const char *segment_folder) {
  const GArray *mappings = mappings_read();
  if (!binaries) {
    struct nouns *nouns = nouns_new();
    model = (struct model){nouns, arrays_new(nouns), sas_table_new(), notes_new(),
                           .segment_folder = segment_folder};
    modules = modules_new();
    binaries = g_ptr_array_new();
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", target_pid);
    g_autofree char *program = g_file_read_link(link, NULL);
    discover(mappings, program);
  }
  discover(mappings, NULL);
}

struct binary *binary_at(uint64_t address) {
  for (unsigned i = 0; i < binaries->len; i++) {
    struct binary *binary = binaries->pdata[i];
    if (address >= binary->entry.begin && address < binary->entry.end) return binary;
  }
  return NULL;
}

struct binary *binary_named(const char *start_of_file_name) {
  for (unsigned i = 0; i < binaries->len; i++) {
    struct binary *binary = binaries->pdata[i];
    if (g_str_has_prefix(file_name(binary->entry.path), start_of_file_name)) return binary;
  }
  return NULL;
}
