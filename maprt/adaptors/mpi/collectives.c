/* Wraps the collectives. Each counts the rank's own send and receive buffers once, whatever
 * messages the library makes of them. MPI_IN_PLACE moves the count to the other buffer. */
#include "maprt/adaptors/mpi/operation.h"

#include <stdlib.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

/* A buffer with a part for each rank. Without `counts`, each part has `count` elements. */
struct parts {
  const void *address;
  count_type count;
  MPI_Datatype type;
  const count_type *counts;
  const MPI_Datatype *types;
  const offset_type *places; /* with `types`, these or the next are where the parts lie */
  const MPI_Aint *far_places;
  const int *ranks; /* that the parts are for, if some may be MPI_PROC_NULL */
};

static const struct channel *join(struct operation *operation, MPI_Comm comm) {
  operation->work.channel = channel_of_communicator(comm);
  return &operation->work.channel;
}

static struct buffer part_of(struct parts parts, int rank) {
  return (struct buffer){parts.address, parts.counts ? parts.counts[rank] : parts.count,
                         parts.types ? parts.types[rank] : parts.type};
}

static bool is_for_nobody(struct parts parts, int rank) {
  return parts.ranks && parts.ranks[rank] == MPI_PROC_NULL;
}

/* Of parts that have one type. */
static struct buffer whole_of(struct parts parts, int size) {
  struct buffer whole = {parts.address, 0, parts.type};
  for (int rank = 0; rank < size; rank++)
    if (!is_for_nobody(parts, rank)) whole.count += part_of(parts, rank).count;
  return whole;
}

static struct message *add(struct operation *operation, enum transfer_kind kind,
                           struct buffer buffer) {
  return operation_add(operation, kind, buffer, -1);
}

/* Parts with types of their own may be in different arrays. */
static void add_parts(struct operation *operation, enum transfer_kind kind, struct parts parts,
                      int size) {
  if (!parts.types) {
    add(operation, kind, whole_of(parts, size));
    return;
  }
  struct spread spread;
  spread_clear(&spread);
  for (int rank = 0; rank < size; rank++) {
    struct buffer part = part_of(parts, rank);
    MPI_Aint place = parts.places ? parts.places[rank] : parts.far_places[rank];
    part.address = (void *)((uintptr_t)part.address + (uintptr_t)place);
    if (!is_for_nobody(parts, rank)) spread_add(&spread, part);
  }
  spread_give(&spread, add(operation, kind, (struct buffer){parts.address, 0, MPI_BYTE}));
}

static bool is_root(const struct channel *channel, int root) {
  return root == MPI_ROOT || (root >= 0 && root == channel->rank);
}

static void broadcast(struct operation *operation, struct buffer buffer, int root, MPI_Comm comm) {
  if (is_root(join(operation, comm), root))
    add(operation, TRANSFER_SEND, buffer);
  else if (root >= 0)
    operation_add(operation, TRANSFER_RECEIVE, buffer, root);
}

static void gather(struct operation *operation, struct buffer out, struct parts in, int root,
                   MPI_Comm comm) {
  const struct channel *channel = join(operation, comm);
  if (root >= 0)
    operation_add(operation, TRANSFER_SEND, out.address == MPI_IN_PLACE ? part_of(in, root) : out,
                  root);
  if (is_root(channel, root)) add(operation, TRANSFER_RECEIVE, whole_of(in, channel->size));
}

static void scatter_parts(struct operation *operation, struct parts out, struct buffer in, int root,
                          MPI_Comm comm) {
  const struct channel *channel = join(operation, comm);
  if (is_root(channel, root)) add(operation, TRANSFER_SEND, whole_of(out, channel->size));
  if (root >= 0)
    operation_add(operation, TRANSFER_RECEIVE, in.address == MPI_IN_PLACE ? part_of(out, root) : in,
                  root);
}

static void gather_to_all(struct operation *operation, struct buffer out, struct parts in,
                          MPI_Comm comm) {
  const struct channel *channel = join(operation, comm);
  add(operation, TRANSFER_SEND, out.address == MPI_IN_PLACE ? part_of(in, channel->rank) : out);
  add(operation, TRANSFER_RECEIVE, whole_of(in, channel->size));
}

static void exchange(struct operation *operation, struct parts out, struct parts in,
                     MPI_Comm comm) {
  int size = join(operation, comm)->size;
  add_parts(operation, TRANSFER_SEND, out.address == MPI_IN_PLACE ? in : out, size);
  add_parts(operation, TRANSFER_RECEIVE, in, size);
}

static struct buffer operand_of(const void *out, struct buffer in) {
  return (struct buffer){out == MPI_IN_PLACE ? in.address : out, in.count, in.type};
}

static void reduce(struct operation *operation, const void *out, struct buffer in, int root,
                   MPI_Comm comm) {
  const struct channel *channel = join(operation, comm);
  if (root >= 0) operation_add(operation, TRANSFER_SEND, operand_of(out, in), root);
  if (is_root(channel, root)) add(operation, TRANSFER_RECEIVE, in);
}

/* An exclusive scan has no result on the first rank. */
static void reduce_to_all(struct operation *operation, const void *out, struct buffer in,
                          bool is_exclusive, MPI_Comm comm) {
  const struct channel *channel = join(operation, comm);
  add(operation, TRANSFER_SEND, operand_of(out, in));
  if (!is_exclusive || channel->rank != 0) add(operation, TRANSFER_RECEIVE, in);
}

static void reduce_and_scatter(struct operation *operation, const void *out, struct parts in,
                               MPI_Comm comm) {
  int rank;
  PMPI(Comm_rank)(comm, &rank);
  add(operation, TRANSFER_SEND, operand_of(out, whole_of(in, join(operation, comm)->local_size)));
  add(operation, TRANSFER_RECEIVE, part_of(in, rank));
}

static void exchange_nearby(struct operation *operation, struct parts out, struct parts in,
                            bool is_gather, MPI_Comm comm) {
  struct neighbours neighbours = neighbours_of(comm, join(operation, comm)->rank);
  out.ranks = neighbours.ranks ? neighbours.ranks + neighbours.sources : NULL;
  in.ranks = neighbours.ranks;
  if (is_gather && whole_of(out, neighbours.destinations).count)
    add(operation, TRANSFER_SEND, part_of(out, 0));
  else
    add_parts(operation, TRANSFER_SEND, out, neighbours.destinations);
  add_parts(operation, TRANSFER_RECEIVE, in, neighbours.sources);
  free(neighbours.ranks);
}

#define PERSISTENT_FORM(name, parameters, arguments, ...)                                          \
  PERSISTENT(name, (UNWRAP parameters, MPI_Info info), (UNWRAP arguments, info), __VA_ARGS__)
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
#define IF_PERSISTENT(name, ...) __VA_ARGS__
#elif defined(OMPI_HAVE_MPI_EXT_PCOLLREQ)
#define IF_PERSISTENT(name, ...)                                                                   \
  __typeof__(MPIX_##name) MPI_##name;                                                              \
  __VA_ARGS__
#else
#define IF_PERSISTENT(...)
#endif

#define COLLECTIVE(name, immediate, parameters, arguments, ...)                                    \
  BLOCKING(name, parameters, arguments, __VA_ARGS__)                                               \
  IMMEDIATE(immediate, parameters, arguments, __VA_ARGS__)                                         \
  IF_PERSISTENT(name##_init, PERSISTENT_FORM(name##_init, parameters, arguments, __VA_ARGS__))

/* For each shape of buffer: its parameters, its arguments, and what they describe. */
#define ONE_PARAMETERS(x) void *x, count_type x##_count, MPI_Datatype x##_type
#define ONE_ARGUMENTS(x) x, x##_count, x##_type
#define ONE(x) ((struct buffer){x, x##_count, x##_type})
#define EQUAL_PARAMETERS ONE_PARAMETERS
#define EQUAL_ARGUMENTS ONE_ARGUMENTS
#define EQUAL(x) ((struct parts){x, x##_count, .type = x##_type})
#define VARIED_PARAMETERS(x)                                                                       \
  void *x, const count_type *x##_counts, const offset_type *x##_at, MPI_Datatype x##_type
#define VARIED_ARGUMENTS(x) x, x##_counts, x##_at, x##_type
#define VARIED(x) ((struct parts){x, .type = x##_type, .counts = x##_counts})
#define TYPED_PARAMETERS(x)                                                                        \
  void *x, const count_type *x##_counts, const offset_type *x##_at, const MPI_Datatype *x##_types
#define TYPED_ARGUMENTS(x) x, x##_counts, x##_at, x##_types
#define TYPED(x) ((struct parts){x, .counts = x##_counts, .types = x##_types, .places = x##_at})
#define FAR_PARAMETERS(x)                                                                          \
  void *x, const count_type *x##_counts, const MPI_Aint *x##_at, const MPI_Datatype *x##_types
#define FAR_ARGUMENTS TYPED_ARGUMENTS
#define FAR(x) ((struct parts){x, .counts = x##_counts, .types = x##_types, .far_places = x##_at})

#define ROOTED(name, immediate, OUT, IN, describe)                                                 \
  COLLECTIVE(name, immediate,                                                                      \
             (const OUT##_PARAMETERS(out), IN##_PARAMETERS(in), int root, MPI_Comm comm),          \
             (OUT##_ARGUMENTS(out), IN##_ARGUMENTS(in), root, comm),                               \
             describe(operation, OUT(out), IN(in), root, comm))
#define ROOTLESS(name, immediate, OUT, IN, describe, ...)                                          \
  COLLECTIVE(name, immediate, (const OUT##_PARAMETERS(out), IN##_PARAMETERS(in), MPI_Comm comm),   \
             (OUT##_ARGUMENTS(out), IN##_ARGUMENTS(in), comm),                                     \
             describe(operation, OUT(out), IN(in), __VA_ARGS__))
#define REDUCTION(name, immediate, ...)                                                            \
  COLLECTIVE(name, immediate, (const void *out, ONE_PARAMETERS(in), MPI_Op op, MPI_Comm comm),     \
             (out, ONE_ARGUMENTS(in), op, comm), __VA_ARGS__)

#ifndef LARGE_COUNTS
COLLECTIVE(Barrier, Ibarrier, (MPI_Comm comm), (comm), join(operation, comm))
#endif
COLLECTIVE(Bcast, Ibcast, (ONE_PARAMETERS(data), int root, MPI_Comm comm),
           (ONE_ARGUMENTS(data), root, comm), broadcast(operation, ONE(data), root, comm))
ROOTED(Gather, Igather, ONE, EQUAL, gather)
ROOTED(Gatherv, Igatherv, ONE, VARIED, gather)
ROOTED(Scatter, Iscatter, EQUAL, ONE, scatter_parts)
ROOTED(Scatterv, Iscatterv, VARIED, ONE, scatter_parts)
ROOTLESS(Allgather, Iallgather, ONE, EQUAL, gather_to_all, comm)
ROOTLESS(Allgatherv, Iallgatherv, ONE, VARIED, gather_to_all, comm)
ROOTLESS(Alltoall, Ialltoall, EQUAL, EQUAL, exchange, comm)
ROOTLESS(Alltoallv, Ialltoallv, VARIED, VARIED, exchange, comm)
ROOTLESS(Alltoallw, Ialltoallw, TYPED, TYPED, exchange, comm)
ROOTLESS(Neighbor_allgather, Ineighbor_allgather, EQUAL, EQUAL, exchange_nearby, true, comm)
ROOTLESS(Neighbor_allgatherv, Ineighbor_allgatherv, EQUAL, VARIED, exchange_nearby, true, comm)
ROOTLESS(Neighbor_alltoall, Ineighbor_alltoall, EQUAL, EQUAL, exchange_nearby, false, comm)
ROOTLESS(Neighbor_alltoallv, Ineighbor_alltoallv, VARIED, VARIED, exchange_nearby, false, comm)
ROOTLESS(Neighbor_alltoallw, Ineighbor_alltoallw, FAR, FAR, exchange_nearby, false, comm)
REDUCTION(Allreduce, Iallreduce, reduce_to_all(operation, out, ONE(in), false, comm))
REDUCTION(Scan, Iscan, reduce_to_all(operation, out, ONE(in), false, comm))
REDUCTION(Exscan, Iexscan, reduce_to_all(operation, out, ONE(in), true, comm))
REDUCTION(Reduce_scatter_block, Ireduce_scatter_block,
          reduce_and_scatter(operation, out, EQUAL(in), comm))
COLLECTIVE(Reduce, Ireduce,
           (const void *out, ONE_PARAMETERS(in), MPI_Op op, int root, MPI_Comm comm),
           (out, ONE_ARGUMENTS(in), op, root, comm), reduce(operation, out, ONE(in), root, comm))
COLLECTIVE(Reduce_scatter, Ireduce_scatter,
           (const void *out, void *in, const count_type *in_counts, MPI_Datatype in_type, MPI_Op op,
            MPI_Comm comm),
           (out, in, in_counts, in_type, op, comm),
           reduce_and_scatter(operation, out, VARIED(in), comm))
