/* Reads program headers and notes. */
#include "maprt/elf/identity.h"

#include "format/probes.h"

#include <string.h>
#include <sys/stat.h>

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) & -unit; }

void notes_read(const ElfW(Phdr) * header, const char *notes, note_reader *read, void *data) {
  size_t alignment = header->p_align == 8 ? 8 : 4;
  for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= header->p_memsz;) {
    const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
    size_t payload = round_up(at + sizeof *note + note->n_namesz, alignment);
    if (payload + note->n_descsz > header->p_memsz) break;
    read(note, notes + payload, data);
    at = round_up(payload + note->n_descsz, alignment);
  }
}

static bool note_is(const ElfW(Nhdr) * note, const char *name, unsigned type) {
  return note->n_type == type && note->n_namesz == strlen(name) + 1 &&
         memcmp(note + 1, name, note->n_namesz) == 0;
}

void note_read_build_id(const ElfW(Nhdr) * note, const char *payload, void *entry) {
  struct segment_module *module = entry;
  if (!note_is(note, "GNU", NT_GNU_BUILD_ID) || note->n_descsz > sizeof module->build_id) return;
  module->build_id_size = note->n_descsz;
  memcpy(module->build_id, payload, note->n_descsz);
}

bool note_read_unit(const ElfW(Nhdr) * note, const char *payload, int32_t *offset) {
  if (!note_is(note, "Parlance", __parlance_note_type) || note->n_descsz < sizeof *offset)
    return false;
  memcpy(offset, payload, sizeof *offset);
  return true;
}

void module_set_extent(struct segment_module *entry, const struct dl_phdr_info *info) {
  entry->bias = info->dlpi_addr;
  entry->begin = UINT64_MAX;
  FOR_EACH_SEGMENT(header, info, PT_LOAD) {
    entry->begin = lesser(entry->begin, dynamic_span(info, header).begin);
    entry->end = greater(entry->end, dynamic_span(info, header).end);
  }
}

void module_set_stamp(struct segment_module *entry) {
  struct stat status = {0};
  if (system_call(SYS_newfstatat, AT_FDCWD, (long)entry->path, (long)&status, 0) < 0) return;
  struct segment_stamp stamp = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
  memcpy(entry->build_id, &stamp, sizeof stamp);
}
