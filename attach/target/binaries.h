/* The executable and the libraries of the process, each as a module of the segment. */
#ifndef PARLANCE_ATTACH_TARGET_BINARIES_H
#define PARLANCE_ATTACH_TARGET_BINARIES_H

#include "format/probes.h"
#include "maprt/elf/dynamic.h"
#include "nvmodel/modules/module.h"

struct loaded_unit {
  uint64_t address;
  struct __parlance_unit header; /* as it was found */
  uint32_t first_slot;
  const struct unit *tables;
};

struct binary {
  struct segment_module entry;
  struct dl_phdr_info info;
  struct module *module;
  bool is_users, is_openmp;
  bool has_other_probes;         /* of another version of Parlance */
  GArray *units;                 /* struct loaded_unit, in the order of their slots */
  GHashTable *functions, *plans; /* for those who read its stacks and variables, by DWARF entry */
};

/* Of struct binary. The first is the program. */
extern GPtrArray *binaries;

/* Adds those that are new. Copies of files that have been replaced go to the folder. */
void binaries_discover(const char *segment_folder);
/* These return NULL if there is none. */
struct binary *binary_at(uint64_t address);
struct binary *binary_named(const char *start_of_file_name);

#endif
