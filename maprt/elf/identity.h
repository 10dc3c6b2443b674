/* What a module's headers say of it: where it lies, which build it is, and where its units are. */
#ifndef PARLANCE_MAPRT_ELF_IDENTITY_H
#define PARLANCE_MAPRT_ELF_IDENTITY_H

#include "format/segment.h"
#include "maprt/elf/dynamic.h"

typedef void note_reader(const ElfW(Nhdr) * note, const char *payload, void *data);

/* `notes` are the contents of the segment that `header` describes, or a copy. */
void notes_read(const ElfW(Phdr) * header, const char *notes, note_reader *read, void *data);
/* A reader whose data is a `struct segment_module`. */
void note_read_build_id(const ElfW(Nhdr) * note, const char *payload, void *entry);
/* False unless it is a unit's note. The unit lies at `*offset` from the payload. */
bool note_read_unit(const ElfW(Nhdr) * note, const char *payload, int32_t *offset);

void module_set_extent(struct segment_module *entry, const struct dl_phdr_info *info);
/* For one that has a path, and no build id. */
void module_set_stamp(struct segment_module *entry);

#endif
