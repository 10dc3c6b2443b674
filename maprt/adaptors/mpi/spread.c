/* Takes a datatype apart, but only if its first and last bytes are in different arrays. */
#include "maprt/adaptors/mpi/spread.h"

#include "maprt/adaptors/mpi/handles.h"

#include <stdlib.h>

/* The last portion is kept for the arrays that find no room, which count as no array. */
static void add_portion(struct spread *spread, uint32_t context, uint64_t bytes) {
  uint64_t i = 0;
  while (i < spread->count && i < MOST_SPREAD - 1 && spread->portions[i].context != context) i++;
  if (i == spread->count)
    spread->portions[spread->count++] = (struct portion){i < MOST_SPREAD - 1 ? context : 0, 0};
  spread->portions[i].weight += bytes;
  spread->total_weight += bytes;
}

struct envelope {
  MPI_Count integers, addresses, large_counts, types;
  int combiner;
};

static struct envelope envelope_of(MPI_Datatype type) {
  struct envelope envelope = {0};
#if MPI_VERSION >= 4 /* The older call fails on a type that has large counts. */
  PMPI(Type_get_envelope_c)(type, &envelope.integers, &envelope.addresses, &envelope.large_counts,
                            &envelope.types, &envelope.combiner);
#else
  int integers, addresses, types;
  PMPI(Type_get_envelope)(type, &integers, &addresses, &types, &envelope.combiner);
  envelope.integers = integers, envelope.addresses = addresses, envelope.types = types;
#endif
  return envelope;
}

static bool is_predefined(int combiner) {
  return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_REAL ||
         combiner == MPI_COMBINER_F90_COMPLEX || combiner == MPI_COMBINER_F90_INTEGER;
}

static bool places_blocks(int combiner) {
  return combiner == MPI_COMBINER_STRUCT || combiner == MPI_COMBINER_HINDEXED ||
         combiner == MPI_COMBINER_HINDEXED_BLOCK;
}

static void add_blocks(struct spread *spread, struct buffer whole, int combiner,
                       const int *integers, const MPI_Aint *places, const MPI_Datatype *types) {
  for (int i = 0; i < integers[0]; i++) {
    int length = integers[combiner == MPI_COMBINER_HINDEXED_BLOCK ? 1 : 1 + i];
    spread_add(spread, (struct buffer){(void *)((uintptr_t)whole.address + (uintptr_t)places[i]),
                                       whole.count * length,
                                       types[combiner == MPI_COMBINER_STRUCT ? i : 0]});
  }
}

/* Returns false, having added nothing, for a type that has no blocks at addresses of their own. */
static bool add_contents(struct spread *spread, struct buffer buffer) {
  struct envelope is = envelope_of(buffer.type);
  bool is_alias = is.combiner == MPI_COMBINER_DUP || is.combiner == MPI_COMBINER_RESIZED;
  if (is.large_counts || !(is_alias || places_blocks(is.combiner))) return false;
  MPI_Aint *places = calloc((size_t)(is.addresses + is.types + is.integers), sizeof *places);
  if (!places) return false;
  MPI_Datatype *types = (MPI_Datatype *)(places + is.addresses);
  int *integers = (int *)(places + is.addresses + is.types);
  PMPI(Type_get_contents)(buffer.type, (int)is.integers, (int)is.addresses, (int)is.types, integers,
                          places, types);
  if (is_alias)
    spread_add(spread, (struct buffer){buffer.address, buffer.count, types[0]});
  else
    add_blocks(spread, buffer, is.combiner, integers, places, types);
  for (int i = 0; i < is.types; i++)
    if (!is_predefined(envelope_of(types[i]).combiner)) PMPI(Type_free)(&types[i]);
  free(places);
  return true;
}

void spread_add(struct spread *spread, struct buffer buffer) {
  MPI_Count size = 0, start, extent;
  if (buffer.count > 0) PMPI(Type_size_x)(buffer.type, &size);
  if (size <= 0) return;
  PMPI(Type_get_true_extent_x)(buffer.type, &start, &extent);
  uintptr_t first = (uintptr_t)buffer.address + (uintptr_t)start;
  uint32_t array = call_array((void *)first);
  if (array != call_array((void *)(first + (uintptr_t)extent - 1)) && add_contents(spread, buffer))
    return;
  /* The many blocks of one symbol must not take the room of other arrays. */
  uint32_t context = spread->count < MOST_SPREAD / 2 ? call_context((void *)first) : array;
  add_portion(spread, context, (uint64_t)size * (uint64_t)buffer.count);
}

static uint64_t common_divisor(uint64_t a, uint64_t b) { return b ? common_divisor(b, a % b) : a; }

/* In their lowest terms, the weights are the same for messages of many sizes. */
void spread_give(struct spread *spread, struct message *message) {
  struct portion *end = spread->portions + spread->count, *largest = spread->portions;
  message->bytes = spread->total_weight;
  if (!spread->count) return;
  uint64_t divisor = 0;
  for (struct portion *portion = spread->portions; portion < end; portion++) {
    divisor = common_divisor(portion->weight, divisor);
    if (portion->weight > largest->weight) largest = portion;
  }
  message->context = (uint32_t)largest->context;
  if (spread->count == 1 || !divisor) return;
  for (struct portion *portion = spread->portions; portion < end; portion++)
    portion->weight /= divisor;
  spread->total_weight /= divisor;
  message->spread = handles_intern(spread, (size_t)((char *)end - (char *)spread));
}
