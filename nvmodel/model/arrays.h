/* The arrays of a run: which origins are one array, what it is called, and whether it is exact. */
#ifndef PARLANCE_NVMODEL_MODEL_ARRAYS_H
#define PARLANCE_NVMODEL_MODEL_ARRAYS_H

#include "nvmodel/model/layouts.h"
#include "nvmodel/model/nouns.h"

struct array {
  struct noun *noun;
  const char *storage;
  const char *element_type; /* NULL if unknown */
  uint32_t element_size;
  uint64_t declared_size; /* zero where only the run knows it */
  GArray *sizes;          /* each process's peak, over its life; NULL if there is none */
  uint64_t size;
  uint64_t allocations, allocated_bytes; /* summed over processes */
  uint64_t block_bytes;                  /* of the largest instance */
  uint64_t row_length;                   /* in elements; zero if unknown */
  const char *bounds;                    /* of a Fortran array: `0:9, 100`; NULL if unknown */
  bool has_declared_shape, has_stalls;
  bool is_uninstrumented; /* named by debug information or a symbol, not by a static table */
  bool is_found;          /* by `parlance attach`, which sees no allocation */
  uint64_t lifetime, timed_lives;
  const char *inexact_because;
  bool is_shown;  /* as a row of the profile */
  uint32_t flags; /* table_flag, of all its declarations and allocations */
};

#define USED_WITHOUT_PROBES "code that is not instrumented uses it"

/* The name and line under which the program keeps allocated memory. */
struct heap_name {
  char *name; /* NULL if it is never kept under one; the caller frees it */
  /* The scope is the one that has the name. A member's line may be in a function that it calls. */
  struct position at;
  const char *element_type; /* empty if unknown */
  uint32_t element_size;
  uint32_t variable_line; /* where the name is declared, if it is a variable; else zero */
};

/* What the source calls an array in one function. */
struct alias {
  uint32_t id;
  const char *name;
  const struct noun *function;
};

/* Arrays among which a cost was split. */
struct array_set {
  uint32_t id;
  GPtrArray *members;
};

struct arrays {
  struct layouts *layouts;
  struct nouns *nouns;
  GPtrArray *all;
  GHashTable *by_key;
  GHashTable *aliases, *sets; /* the values are those of the two structs above */
};

struct arrays *arrays_new(struct nouns *nouns);
void arrays_free(struct arrays *arrays);

/* `storage` is a table_storage, and `owner` is as in a table_array. */
struct array *arrays_declared(struct arrays *arrays, const char *name, const char *owner,
                              struct position at, uint32_t storage, bool is_definition);
/* Memory that the function of `at.scope` keeps under `name`. `storage` is not copied. */
struct array *arrays_allocated(struct arrays *arrays, const struct heap_name *found,
                               const char *storage, bool is_reallocation);
/* All the small records of one type, wherever they are allocated. */
struct array *arrays_of_records(struct arrays *arrays, const char *type, struct position at,
                                const char *storage);
/* All the memory to which the program gives this name. */
struct array *arrays_named(struct arrays *arrays, const char *name, struct position at);
/* NULL for an empty name. */
const struct alias *arrays_alias(struct arrays *arrays, const char *name,
                                 const struct noun *function);
/* Takes over `members`, which may repeat. NULL if they are one array. */
const struct array_set *arrays_set(struct arrays *arrays, GPtrArray *members);
/* `{a, b, c}`, once names are final. The caller frees it. */
char *array_set_name(const struct array_set *set);

/* An empty type is ignored. */
void arrays_set_element(struct arrays *arrays, struct array *array, const char *type,
                        uint32_t size);
/* Some accesses may be missing. The first reason stays. It is not copied. */
void array_mark_inexact(struct array *array, const char *because);
/* None is missing, but some were sampled. `is_seen` if the samples showed this array. */
void array_mark_estimated(struct array *array, bool is_seen);
bool array_lacks_accesses(const struct array *array);
void arrays_mark_all_inexact(struct arrays *arrays, const char *because);

/* After the last process: makes the names of shown arrays unique. */
void arrays_finish(struct arrays *arrays);

#endif
