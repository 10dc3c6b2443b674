/* Remembers each thread's latest copies. */
#include "maprt/adaptors/mpi/sections.h"

#include "maprt/binding/binding.h"
#include "maprt/events/calls.h"

/* Enough for a call's two buffers, and their counts and displacements. */
enum { COPIES = 6 };

static _Thread_local struct {
  unsigned count;
  struct copy {
    const void *address, *original;
    uint32_t context; /* by which it is told from a later block in its place */
  } latest[COPIES];
} copies;

void *sections_pack(void *const *descriptor) {
  void *packed = BOUND(binding_called, sections_pack)(descriptor);
  if (packed != *descriptor)
    copies.latest[copies.count++ % COPIES] =
        (struct copy){packed, *descriptor, call_context(packed)};
  return packed;
}

const void *sections_original(const void *buffer) {
  for (unsigned age = 1; age <= COPIES && age <= copies.count; age++) {
    const struct copy *copy = &copies.latest[(copies.count - age) % COPIES];
    if (copy->address == buffer)
      return call_context(buffer) == copy->context ? copy->original : buffer;
  }
  return buffer;
}
