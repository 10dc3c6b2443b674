/* The nouns that only a run knows: files, locks, communicators, windows, events, phases and
 * sentences. */
#ifndef PARLANCE_NVMODEL_PROCESS_RUN_NAMES_H
#define PARLANCE_NVMODEL_PROCESS_RUN_NAMES_H

#include "format/segment.h"
#include "nvmodel/model/nouns.h"

/* Equal texts give one noun, whichever process has them. NULL for a lock or an array. */
const struct noun *noun_of_name(struct nouns *nouns, const struct segment_name *name);
/* `symbol` is the one at the lock's address, or NULL; `first_taken` is where it was first seen. */
const struct noun *noun_of_lock(struct nouns *nouns, const char *symbol,
                                struct position first_taken);

#endif
