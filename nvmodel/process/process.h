/* One segment bound to its binaries: what its slot ids, nodes and addresses mean. */
#ifndef PARLANCE_NVMODEL_PROCESS_PROCESS_H
#define PARLANCE_NVMODEL_PROCESS_PROCESS_H

#include "nvmodel/modules/place.h"
#include "nvmodel/segments/segment_file.h"

/* A node of the segment: a chain of calls. NULL is the empty chain. */
struct node {
  const struct node *parent;
  const struct slot *slot; /* NULL for a phase or sentence, or if the call's table is missing */
  struct position at;      /* of the last call that is known */
  const struct sas *sas;
  const struct noun *construct; /* if it is one of uninstrumented code */
  uint64_t address; /* that the call returns to, if it is in uninstrumented code; else zero */
  uint64_t return_address; /* the same for any call that was unwound */
  uint64_t kernel_address; /* if it is a frame of the kernel's; else zero */
  /* For a call that was unwound in clean code, and so has no slot: all those of its function. */
  const GPtrArray *calls;
};

struct numbered_unit {
  uint64_t first_slot;
  const struct unit *unit;
};

struct process {
  struct model *model;
  const struct segment_file *segment;
  GPtrArray *modules; /* one for each of the segment's */
  GArray *units;
  GHashTable *nodes;
  GPtrArray *inlined_calls;         /* nodes that have no id */
  GHashTable *names, *name_of_slot; /* the latest entry for each id, and ids by slot */
  GHashTable *objects;              /* the nouns of the names that were asked for, by id */
  GHashTable *addresses;            /* struct segment_address, by slot */
  GHashTable *call_paths; /* those that have been worked out, by node and then by address */
  GHashTable *coverage;   /* see checks.h */
  GHashTable *routines;   /* see routines.h */
  bool lacks_tables;      /* some unit that ran is not in its binary */
};

struct process *process_new(struct model *model, GHashTable *modules,
                            const struct segment_file *segment);
void process_free(struct process *process);
/* For one who has added to the segment's addresses, which may have moved them all. */
void process_index_addresses(struct process *process);

static inline bool process_is_attached(const struct process *process) {
  return process->segment->header.flags & SEGMENT_ATTACHED;
}

/* These return NULL for an id that leads nowhere. */
const struct numbered_unit *process_unit(const struct process *process, uint64_t slot);
const struct slot *process_slot(const struct process *process, uint64_t id);
const struct node *process_node(const struct process *process, uint32_t id);
const struct segment_name *process_name(const struct process *process, uint32_t id);
const struct noun *process_object(const struct process *process, uint32_t name_id);
const struct segment_address *process_address(const struct process *process, uint32_t slot);
/* The binary that an address lies in. `*relative` is the address as that file has it. */
struct module *process_module_at(const struct process *process, uint64_t address,
                                 uint64_t *relative);

/* NULL if the address is in no binary. */
struct place *process_find_place(const struct process *process, uint64_t address);

#endif
