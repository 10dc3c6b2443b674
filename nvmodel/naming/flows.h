/* The name and line under which the program keeps allocated memory. */
#ifndef PARLANCE_NVMODEL_NAMING_FLOWS_H
#define PARLANCE_NVMODEL_NAMING_FLOWS_H

#include "nvmodel/process/process.h"

struct heap_name {
  char *name; /* NULL if it is never kept under one; the caller frees it */
  /* The scope is the one that has the name. A member's line may be in a function that it calls. */
  struct position at;
  const char *element_type; /* empty if unknown */
  uint32_t element_size;
};

/* `origin` may be NULL. A carved piece leaves its call as the result. */
struct heap_name follow_flows(const struct node *origin, bool is_carved);
/* The table_flag bits of the calls that allocate a block and return it. `origin` may be NULL. */
uint32_t flags_of_allocation(const struct node *origin);

#endif
