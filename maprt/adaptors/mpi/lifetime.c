/* Wraps MPI's start and end, and the calls that make its objects. None of their time or memory is
 * any array's. */
#include "maprt/adaptors/mpi/operation.h"

#include "maprt/publishing/publish.h"
#include "maprt/trace/trace.h"

static bool has_started;

/* The program may have started MPI past us, through `dlsym` say, or have called stubs of its own.
 */
bool job_notice_start(void) {
  if (LIKELY(LOAD(has_started))) return true;
  int is_started = 0, is_over = 0, rank = 0, size = 0;
  if (!PMPI(Initialized)) return false;
  PMPI(Initialized)(&is_started);
  PMPI(Finalized)(&is_over);
  if (!is_started || is_over || !recording) return false;
  PMPI(Comm_rank)(MPI_COMM_WORLD, &rank);
  PMPI(Comm_size)(MPI_COMM_WORLD, &size);
  segment->rank = rank;
  segment->rank_count = (uint32_t)size;
  STORE(has_started, true);
  return true;
}

static bool begin_turn(struct call *call, enum library_place place) {
  if (local.place != OUTSIDE_LIBRARY || !runtime_enter()) return false;
  publish();
  runtime_leave();
  timing_release_probe(0);
  if (!call_begin(call)) return false;
  local.place = place;
  return true;
}

static int end_turn(const struct call *call, int error) {
  timing_add_wait(&(struct message){.wait_kind = WAIT_COLLECTIVE},
                  (struct time_spent){call->node, 0, call_end(call)});
  if (is_tracing())
    trace_mpi_call(
        (struct segment_event){.mpi_call_kind = MPI_CALL_START_OR_END, .node = call->node});
  job_notice_start();
  local.place = OUTSIDE_LIBRARY;
  return error;
}

#define TURN(name, place, parameters, arguments)                                                   \
  WRAPPER(name, UNWRAP parameters) {                                                               \
    __auto_type onward = ONWARD(name);                                                             \
    struct call call;                                                                              \
    bool is_measured = begin_turn(&call, place);                                                   \
    int error = onward arguments;                                                                  \
    return is_measured ? end_turn(&call, error) : error;                                           \
  }

TURN(Init, STARTING_LIBRARY, (int *argc, char ***argv), (argc, argv))
TURN(Init_thread, STARTING_LIBRARY, (int *argc, char ***argv, int required, int *provided),
     (argc, argv, required, provided))
TURN(Finalize, INSIDE_LIBRARY, (void), ())

MAKING(Comm_dup, (MPI_Comm comm, MPI_Comm *made), (comm, made))
MAKING(Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm *made), (comm, info, made))
MAKING(Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm *made), (comm, group, made))
MAKING(Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *made),
       (comm, group, tag, made))
MAKING(Comm_split, (MPI_Comm comm, int colour, int key, MPI_Comm *made), (comm, colour, key, made))
MAKING(Comm_split_type, (MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *made),
       (comm, type, key, info, made))
MAKING(Cart_create,
       (MPI_Comm comm, int count, const int *sizes, const int *periods, int reorder,
        MPI_Comm *made),
       (comm, count, sizes, periods, reorder, made))
MAKING(Cart_sub, (MPI_Comm comm, const int *kept, MPI_Comm *made), (comm, kept, made))
MAKING(Intercomm_create,
       (MPI_Comm comm, int leader, MPI_Comm bridge, int other, int tag, MPI_Comm *made),
       (comm, leader, bridge, other, tag, made))
MAKING(Intercomm_merge, (MPI_Comm comm, int high, MPI_Comm *made), (comm, high, made))
MAKING(Graph_create,
       (MPI_Comm comm, int count, const int *ends, const int *edges, int reorder, MPI_Comm *made),
       (comm, count, ends, edges, reorder, made))
MAKING(Dist_graph_create,
       (MPI_Comm comm, int count, const int *from, const int *degrees, const int *to,
        const int *weights, MPI_Info info, int reorder, MPI_Comm *made),
       (comm, count, from, degrees, to, weights, info, reorder, made))
MAKING(Dist_graph_create_adjacent,
       (MPI_Comm comm, int sources, const int *from, const int *from_weights, int destinations,
        const int *to, const int *to_weights, MPI_Info info, int reorder, MPI_Comm *made),
       (comm, sources, from, from_weights, destinations, to, to_weights, info, reorder, made))
MAKING(Win_create_dynamic, (MPI_Info info, MPI_Comm comm, MPI_Win *made), (info, comm, made))
