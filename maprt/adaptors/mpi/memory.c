/* Wraps the calls in which MPI allocates memory for the program, and makes an array of each block.
 * MPI may have got it from the heap or a mapping, alone or as part of a larger block of its own. */
#include "maprt/adaptors/mpi/operation.h"

#include "maprt/events/heap.h"
#include "maprt/unwind/walk.h"

#include <stdlib.h>

/* A shared window has a part for each of its ranks. Anything else has one. */
struct memory {
  int count;
  struct part {
    void *base;
    MPI_Aint size;
    bool is_array; /* of its own */
  } parts[];
};

/* From Fortran, the wrapper's caller is a binding, and the program's call is further out. */
static const void *programs_call(const void *caller) {
  struct walk walk;
  const struct thread *thread = runtime_enter();
  if (!thread) return caller;
  walk_stack(thread, frame_here(), 1, MAX_WALKED_STEPS, &walk);
  runtime_leave();
  return walk.count ? (const void *)walk.calls[0] : caller;
}

static void make_array(struct part *part, const void *caller) {
  if (!part->size || __atomic_exchange_n(&part->is_array, true, __ATOMIC_RELAXED)) return;
  local.place = OUTSIDE_LIBRARY;
  heap_mapped(part->base, (size_t)part->size, programs_call(caller), 0);
  local.place = INSIDE_LIBRARY;
}

static struct memory *new_memory(enum handle_kind kind, uintptr_t handle, int count) {
  struct memory *memory = calloc(1, sizeof *memory + (size_t)count * sizeof *memory->parts);
  if (!memory) {
    segment_count_loss(LOSS_ARRAYS);
    return NULL;
  }
  memory->count = count;
  handles_put_memory(kind, handle, memory);
  return memory;
}

static void add_block(enum handle_kind kind, uintptr_t handle, struct part part,
                      const void *caller) {
  struct memory *memory = part.size ? new_memory(kind, handle, 1) : NULL;
  if (!memory) return;
  memory->parts[0] = part;
  make_array(memory->parts, caller);
}

/* The parts may be contiguous, so a program can reach the others' from its own. Until it asks for
 * them, they go by the name of its own, and add nothing to the size. */
static void add_shared(MPI_Win window, MPI_Aint size, const struct channel *channel,
                       const void *caller) {
  struct memory *memory = new_memory(HANDLE_WINDOW_MEMORY, (uintptr_t)window, channel->size);
  if (!memory) return;
  struct part *own = &memory->parts[channel->rank], *end = memory->parts + memory->count;
  for (int rank = 0; rank < memory->count; rank++) {
    struct part *part = &memory->parts[rank];
    PMPI(Win_shared_query)(window, rank, &part->size, &(int){0}, (void *)&part->base);
  }
  own->size = size; /* the library may have rounded it up */
  make_array(own, caller);
  uint32_t context = own->size ? call_context(own->base) : 0;
  if (!context || !runtime_enter()) return;
  for (const struct part *part = memory->parts; part < end; part++)
    if (part != own && part->size) shadow_add((uintptr_t)part->base, (size_t)part->size, context);
  runtime_leave();
}

static void add_queried(MPI_Win window, const void *base, const void *caller) {
  struct memory *memory = handles_get_memory(HANDLE_WINDOW_MEMORY, (uintptr_t)window);
  for (int i = 0; memory && i < memory->count; i++)
    if (memory->parts[i].base == base) make_array(&memory->parts[i], caller);
}

#define ALLOCATING(name, ...)                                                                      \
  BLOCKING(                                                                                        \
      name,                                                                                        \
      (MPI_Aint size, offset_type unit, MPI_Info info, MPI_Comm comm, void *base, MPI_Win *made),  \
      (size, unit, info, comm, base, made),                                                        \
      operation->work.channel = channel_of_communicator(comm);                                     \
      __VA_ARGS__)

#define BASE (*(void **)base)
#define BLOCK ((struct part){.base = BASE, .size = size})

ALLOCATING(Win_allocate, add_block(HANDLE_WINDOW_MEMORY, (uintptr_t)*made, BLOCK, CALLER))
ALLOCATING(Win_allocate_shared, add_shared(*made, size, &operation->work.channel, CALLER))
BLOCKING(Win_shared_query,
         (MPI_Win window, int rank, MPI_Aint *size, offset_type *unit, void *base),
         (window, rank, size, unit, base), add_queried(window, BASE, CALLER))

#ifndef LARGE_COUNTS
/* The blocks are erased, so that MPI's own `free` does not end them a second time. */
static void release(enum handle_kind kind, uintptr_t handle) {
  struct memory *memory = handles_get_memory(kind, handle);
  if (!memory) return;
  handles_drop(kind, handle);
  for (const struct part *part = memory->parts; part < memory->parts + memory->count; part++) {
    if (part->is_array) heap_unmapping(part->base, (size_t)part->size);
    if (part->size) heap_reserved(part->base, (size_t)part->size);
  }
  free(memory);
}

static void release_window(MPI_Win window) {
  release(HANDLE_WINDOW_MEMORY, (uintptr_t)window);
  handles_drop(HANDLE_WINDOW, (uintptr_t)window);
}

BLOCKING(Alloc_mem, (MPI_Aint size, MPI_Info info, void *base), (size, info, base),
         add_block(HANDLE_MEMORY, (uintptr_t)BASE, BLOCK, CALLER))
PREPARED(Free_mem, (void *base), (base), release(HANDLE_MEMORY, (uintptr_t)base), )
PREPARED(Win_free, (MPI_Win * window), (window), if (window) release_window(*window), )
#endif
