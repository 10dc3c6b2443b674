/* Asks MPI about a communicator or a window when it is first used. */
#include "maprt/adaptors/mpi/nouns.h"

#include <stdio.h>
#include <stdlib.h>

static const int *job_ranks_of(MPI_Group group, int size) {
  int *ranks = calloc(2 * (size_t)size, sizeof *ranks);
  if (!ranks) return NULL;
  for (int i = 0; i < size; i++) ranks[i] = i;
  MPI_Group world;
  PMPI(Comm_group)(MPI_COMM_WORLD, &world);
  PMPI(Group_translate_ranks)(group, size, ranks, world, ranks + size);
  PMPI(Group_free)(&world);
  const int *lasting = handles_intern(ranks + size, (size_t)size * sizeof *ranks);
  free(ranks);
  return lasting;
}

/* Frees the group. */
static struct channel channel_to(MPI_Group group, enum name_kind kind,
                                 char name[MPI_MAX_OBJECT_NAME]) {
  struct channel channel = {0};
  PMPI(Group_size)(group, &channel.size);
  PMPI(Group_rank)(group, &channel.rank);
  channel.job_ranks = job_ranks_of(group, channel.size);
  PMPI(Group_free)(&group);
  if (!*name)
    snprintf(name, MPI_MAX_OBJECT_NAME, "<%s of %d>",
             kind == NAME_WINDOW ? "window" : "communicator", channel.size);
  channel.name = call_name(kind, name, 0);
  return channel;
}

struct channel channel_of_communicator(MPI_Comm comm) {
  struct channel channel;
  if (handles_get_channel(HANDLE_COMMUNICATOR, (uintptr_t)comm, &channel)) return channel;
  char name[MPI_MAX_OBJECT_NAME] = "";
  int length, is_inter;
  MPI_Group group;
  PMPI(Comm_get_name)(comm, name, &length);
  PMPI(Comm_test_inter)(comm, &is_inter);
  (is_inter ? PMPI(Comm_remote_group) : PMPI(Comm_group))(comm, &group);
  channel = channel_to(group, NAME_COMMUNICATOR, name);
  PMPI(Comm_size)(comm, &channel.local_size);
  handles_put_channel(HANDLE_COMMUNICATOR, (uintptr_t)comm, &channel);
  return channel;
}

struct channel channel_of_window(MPI_Win window) {
  struct channel channel;
  if (handles_get_channel(HANDLE_WINDOW, (uintptr_t)window, &channel)) return channel;
  char name[MPI_MAX_OBJECT_NAME] = "";
  int length, has_base;
  void *base;
  MPI_Group group;
  PMPI(Win_get_name)(window, name, &length);
  PMPI(Win_get_group)(window, &group);
  channel = channel_to(group, NAME_WINDOW, name);
  PMPI(Win_get_attr)(window, MPI_WIN_BASE, (void *)&base, &has_base);
  if (has_base) channel.context = call_context(base);
  handles_put_channel(HANDLE_WINDOW, (uintptr_t)window, &channel);
  return channel;
}

/* The second half is for weights. */
static struct neighbours with_room(int sources, int destinations) {
  int *ranks = calloc(2 * (size_t)(sources + destinations) + 1, sizeof *ranks);
  return (struct neighbours){sources, destinations, ranks};
}

static struct neighbours neighbours_in_grid(MPI_Comm comm) {
  int dimensions;
  PMPI(Cartdim_get)(comm, &dimensions);
  struct neighbours near = with_room(2 * dimensions, 2 * dimensions);
  for (int i = 0, *pair = near.ranks; pair && i < 2 * dimensions; i++, pair += 2)
    PMPI(Cart_shift)(comm, i % dimensions, 1, pair, pair + 1);
  return near;
}

static struct neighbours neighbours_in_distributed_graph(MPI_Comm comm) {
  int sources, destinations, is_weighted;
  PMPI(Dist_graph_neighbors_count)(comm, &sources, &destinations, &is_weighted);
  struct neighbours near = with_room(sources, destinations);
  if (!near.ranks) return near;
  int *weights = near.ranks + sources + destinations;
  PMPI(Dist_graph_neighbors)(comm, sources, near.ranks, weights, destinations, near.ranks + sources,
                             weights + sources);
  return near;
}

struct neighbours neighbours_of(MPI_Comm comm, int rank) {
  int topology, count;
  PMPI(Topo_test)(comm, &topology);
  if (topology == MPI_CART) return neighbours_in_grid(comm);
  if (topology == MPI_DIST_GRAPH) return neighbours_in_distributed_graph(comm);
  PMPI(Graph_neighbors_count)(comm, rank, &count);
  return (struct neighbours){count, count, NULL}; /* all its nodes are ranks */
}

/* What was known of a handle is dropped before the call, after which it may be another's. */
#define FORGETTING(name, kind, handle, parameters, arguments)                                      \
  WRAPPER(name, UNWRAP parameters) {                                                               \
    __auto_type onward = ONWARD(name);                                                             \
    handles_drop(kind, handle);                                                                    \
    return onward arguments;                                                                       \
  }

FORGETTING(Comm_set_name, HANDLE_COMMUNICATOR, (uintptr_t)comm, (MPI_Comm comm, const char *name),
           (comm, name))
FORGETTING(Win_set_name, HANDLE_WINDOW, (uintptr_t)window, (MPI_Win window, const char *name),
           (window, name))
FORGETTING(Comm_free, HANDLE_COMMUNICATOR, comm ? (uintptr_t)*comm : 0, (MPI_Comm * comm), (comm))
FORGETTING(Comm_disconnect, HANDLE_COMMUNICATOR, comm ? (uintptr_t)*comm : 0, (MPI_Comm * comm),
           (comm))
