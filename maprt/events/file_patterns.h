/* Tells from the offsets of a file's calls how it is gone through. Files go by their names' ids. */
#ifndef PARLANCE_MAPRT_EVENTS_FILE_PATTERNS_H
#define PARLANCE_MAPRT_EVENTS_FILE_PATTERNS_H

#include "format/records.h"

void file_pattern_note(uint32_t name, enum transfer_kind kind, uint64_t start, uint64_t bytes);
/* That of the calling thread's latest call there. */
enum file_pattern file_pattern_of(uint32_t name);

#endif
