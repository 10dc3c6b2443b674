/* Redirects the direct calls within a module, in this process's copy of its code. */
#ifndef PARLANCE_MAPRT_BINDING_CALL_SITES_H
#define PARLANCE_MAPRT_BINDING_CALL_SITES_H

#include "maprt/elf/dynamic.h"

enum { MAX_REDIRECTIONS = 256 };

struct redirection {
  uintptr_t function;
  const void *goal;
};

/* Has calls and tail calls of each function go to its goal, in the functions that `is_wanted`
 * accepts by their first address. No thread may be running in the module. Returns false if there
 * were none, or if some may have been missed. */
bool call_sites_redirect(const struct dl_phdr_info *info, const struct redirection *redirections,
                         unsigned count, bool (*is_wanted)(uintptr_t function));

#endif
