/* An allocation context while it is being named, and what its uses say about its memory. */
#ifndef PARLANCE_NVMODEL_NAMING_CONTEXT_H
#define PARLANCE_NVMODEL_NAMING_CONTEXT_H

#include "nvmodel/process/process.h"

struct context {
  const struct segment_context *entry;
  bool has_costs, has_stalls;
  bool is_uninstrumented; /* code without probes allocates it, and keeps it too */
  /* Clean code allocates and frees it over and over. Each call path there has a context of its own,
   * and the array's blocks go to them by turns. */
  bool takes_turns;
  GHashTable *bytes_by_site; /* struct site_use, by its site */
  struct heap_name found;
  const char *record_type; /* interned; set if each block is about one small record */
  uint32_t record_size;
  struct array *array;
};

struct site_use {
  const struct unit *unit;
  const struct table_site *site;
  double bytes;
};

void context_add_use(struct context *context, struct site_use seen);
/* Of the sites that have a name for the memory; NULL if none. */
const struct site_use *context_busiest_site(const struct context *context);
/* Sets `record_type`, once `found` and all uses are known. */
void context_find_record_type(struct context *context, struct nouns *nouns);
bool context_is_lone_record(const struct context *context);

#endif
