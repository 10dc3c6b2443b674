/* The file that one profiled process writes, through a shared mapping, as it runs.
 *
 * A header is followed by chunks, each holding entries of one kind. An entry is filled before its
 * chunk's `count` includes it, so the file is valid at every moment, and after SIGKILL too. Times
 * are nanoseconds on the host's CLOCK_MONOTONIC. records.h and events.h have the entries for costs
 * and for traces. */
#ifndef PARLANCE_FORMAT_SEGMENT_H
#define PARLANCE_FORMAT_SEGMENT_H

#include <stdint.h>

#define SEGMENT_SUFFIX ".segment"
#define SEGMENT_MAGIC "PRLNSEG"
#define SEGMENT_VERSION 7

/* What the runtime had no room for. */
enum segment_loss {
  LOSS_NODES,
  LOSS_CONTEXTS,
  LOSS_RECORDS,
  LOSS_THREADS,
  LOSS_ARRAYS,
  LOSS_SAMPLER,     /* threads that got no timer */
  LOSS_INTERRUPTED, /* requests of signal handlers that interrupted the runtime */
  LOSS_HEAT_BINS,   /* samples that the heat maps had no room for */
  LOSS_NAMES,
  LOSS_DISK,       /* times that the file could not grow, short of its own limit */
  LOSS_UNFINISHED, /* threads that left a loop with its counts, or were still counting at the end */
  LOSS_SANDBOX,    /* the recording ended early, since a seccomp filter would have been fatal */
  LOSS_SUBALLOCATIONS, /* calls whose small suballocations were too many to tell apart */
  LOSS_COUNTERS,       /* times that a thread could not open an event that was asked for */
  LOSS_LOGGED_COUNTS,  /* times that the attacher fell behind the probes */
  LOSS_KINDS = 15,
};

enum segment_flag {
  SEGMENT_ENDED = 1, /* the process reached exit or exec, so that no count is pending */
  SEGMENT_MEASURES_STALLS = 2,
  SEGMENT_TRACED = 4,
  SEGMENT_LACKS_WAITS = 8,  /* an OpenMP runtime ran threads, and did not report on them */
  SEGMENT_UNKNOWN_MPI = 16, /* an MPI library was loaded for which there are no wrappers */
  /* `parlance attach` wrote it. Waits and I/O are then sampled, and no call is counted. */
  SEGMENT_ATTACHED = 32,
  SEGMENT_HIDES_KERNEL = 64,  /* perf gave no samples of the kernel, where some were wanted */
  SEGMENT_LACKS_COUNTS = 128, /* the attacher could not turn the probes on */
};

struct segment_header {
  char magic[8];
  uint32_t version;
  uint32_t flags;
  uint64_t used; /* bytes from the start of the file; chunks start after this header */
  uint64_t start_time;
  uint64_t last_time; /* of the latest sign of life */
  int32_t pid;
  int32_t parent_pid;
  int32_t rank;        /* zero outside MPI */
  uint32_t rank_count; /* of the job; zero outside MPI */
  uint64_t losses[LOSS_KINDS];
  uint32_t processors;    /* that some thread may run on; zero if unknown */
  uint32_t processor_set; /* a hash of them and of their host */
};

enum chunk_kind {
  CHUNK_UNUSED, /* reserved and never filled: skip it if it has a size, else stop */
  CHUNK_MODULES,
  CHUNK_UNITS,
  CHUNK_THREADS,
  CHUNK_NODES,
  CHUNK_CONTEXTS,
  CHUNK_RECORDS,
  CHUNK_NAMES,
  CHUNK_ADDRESSES,
  CHUNK_STEERING, /* control.h has these three */
  CHUNK_PARAMETERS,
  CHUNK_CHANGES,
  CHUNK_FAMILIES,
  CHUNK_EVENTS,
  CHUNK_MACHINE,
  CHUNK_SIZE_LOG,
  CHUNK_CHECKS,
};

struct segment_chunk {
  uint32_t kind;
  uint32_t size; /* with this header */
  uint32_t count;
  uint32_t thread; /* whose records these are */
};

#define BOOT_ID_FILE "/proc/sys/kernel/random/boot_id"

/* Where the process ran. A size is zero if unknown. */
struct segment_machine {
  char host[72];
  uint64_t start_date;         /* the header's `start_time`, in nanoseconds since 1970 */
  uint64_t cache_bytes;        /* of one core's own cache */
  uint64_t shared_cache_bytes; /* of the last level */
  char boot_id[40];            /* the kernel's addresses are those of one boot */
};

/* What tells a file with no build id from a later one of the same name. */
struct segment_stamp {
  int64_t size;
  int64_t seconds, nanoseconds; /* of its last change */
};

/* An executable or library. The first is the program. */
struct segment_module {
  uint64_t bias; /* added to the file's addresses */
  uint64_t begin;
  uint64_t end;
  uint32_t id;
  uint32_t build_id_size;
  uint8_t build_id[32]; /* if its size is zero: a `segment_stamp`, or zeros */
  char path[1024];
};

/* Slot g of the unit's static table has the id `first_slot + g`. */
struct segment_unit {
  uint64_t unit_id;
  uint32_t module;
  uint32_t first_slot;
  uint32_t slot_count;
  uint32_t reserved;
};

struct segment_thread {
  uint32_t id; /* in order of creation, from zero */
  int32_t tid;
  uint64_t start_time;
  uint64_t end_time;       /* zero while it runs */
  uint64_t wait_start;     /* of a wait that is in no record yet; else zero */
  uint64_t preempted_time; /* ready to run, and given no processor; the samples include it */
  uint64_t routine;        /* that it was created to run; zero in the child of a fork */
  uint32_t node;           /* under which it was created */
  uint16_t is_helper;      /* the merge's own */
  uint16_t
      is_in_call; /* what began at `wait_start` is a sleep or a call, and for no other thread */
};

/* The routine of a thread whose creation was not seen. */
enum { ROUTINE_UNSEEN = 1 };

/* An interned set of active sentences: the parent's, and one call more. Node zero is the empty
 * set, and has no entry. */
struct segment_node {
  uint32_t id;
  uint32_t parent;
  uint32_t slot;
  uint32_t reserved;
};

enum name_kind {
  NAME_FILE, /* a path, or `<stdout>`, `<pipe>`, `<socket>` */
  NAME_LOCK, /* no text: `address` and `node` are there to name it by */
  NAME_COMMUNICATOR,
  NAME_WINDOW,
  NAME_EVENT,
  /* The way from a variable to memory, as in `12 mesh.cells[].mass`, after the variable's line.
   * `address` is the variable's if that is fixed, and else an instruction in its scope. */
  NAME_VARIABLE,
  NAME_ARRAY, /* the rest are given through parlance.h */
  NAME_PHASE,
  NAME_SENTENCE, /* its text is the level, the verb and the noun, with a tab between */
};

/* A noun that only the run knows. A later entry with the same id renames it. A phase or a sentence
 * has a slot id, by which it is in nodes, before all their calls. */
struct segment_name {
  uint32_t id; /* from one */
  uint32_t kind;
  uint32_t slot;
  uint32_t node; /* under which it was first seen */
  uint64_t address;
  char text[488];
};

enum address_kind {
  ADDRESS_CALL,   /* a return address */
  ADDRESS_REGION, /* an OpenMP construct: the start of its outlined body, or its call */
  ADDRESS_SYMBOL, /* static data, which may hold several arrays, as a common block does */
  /* A byte or a stretch of a symbol. It is the origin of a context for the transfers whose buffers
   * start there, and for their waits. That context's `peak_bytes` reach from the stretch's start
   * over the last such byte, and its `largest_block` from the first to the stretch's end. */
  ADDRESS_BUFFER,
  ADDRESS_KERNEL, /* an instruction of the kernel's */
};

/* A slot id that stands for a place in code or data that has no static table. Such slots are in
 * nodes as any call's are.
 *
 * The origin of a heap context that such code made is a node of the innermost few ADDRESS_CALLs
 * outside the system's libraries; its last is the call of the allocator. The origin of static
 * data is its ADDRESS_SYMBOL. */
struct segment_address {
  uint32_t slot;
  uint32_t kind;
  uint64_t address;
  uint64_t size; /* of a symbol; for a construct, its region_kind */
};

/* A check that has chosen clean code, or may have. The counts under it are estimates, or else are
 * missing if it never chose the probed copy. */
struct segment_check {
  uint32_t id;
  uint32_t is_closed;
};

enum region_kind { REGION_PARALLEL, REGION_CRITICAL, REGION_TASK };

/* Added to the kind where the address is that of the body. */
enum { REGION_BY_BODY = 256 };

/* Memory that was carved out of another array has an origin as the heap's has. */
enum context_kind {
  CONTEXT_HEAP,
  CONTEXT_STATIC,
  CONTEXT_STACK,
  /* These two are older than `parlance attach`, which has found them through the NAME_VARIABLE that
   * is their origin. */
  CONTEXT_FOUND_ON_HEAP,
  CONTEXT_FOUND_ON_STACK,
  CONTEXT_SUBALLOCATED,
  CONTEXT_NAMED, /* by the program; its origin is the id of a name */
};

/* Memory of one origin. Context zero is memory that is no known array, and has no entry. */
struct segment_context {
  uint32_t id;
  uint16_t kind;
  uint16_t is_batched; /* whether threads have come to report its blocks several at a time */
  /* For the heap, a node holding just the calls through which the memory flows, from the one that
   * keeps it down to the one that allocates it. Otherwise the slot id of the declared array. */
  uint32_t origin;
  uint32_t family; /* the narrowest; zero unless unwinding has found part of the origin */
  uint64_t allocations;
  uint64_t allocated_bytes;
  uint64_t live_bytes;
  uint64_t peak_bytes;
  uint64_t first_time; /* of the first allocation */
  uint64_t last_time;  /* at which `live_bytes` last fell to zero, roughly */
  uint64_t largest_block;
  /* Summed over the blocks whose life was timed, which may be a sample of them. */
  uint64_t lifetime;
  uint64_t timed_lives;
};

/* The contexts whose origins end in the same calls, and the most that they had live at once. */
struct segment_family {
  uint32_t id;
  uint32_t wider; /* the family that has one call less in common, or zero */
  uint64_t peak_bytes;
};

/* A change is logged if it is more than this part of its context's peak. */
enum { SIZE_LOG_DIVISOR = 16 };

/* What a context holds from here on. These are in the order of time. */
struct segment_size {
  uint32_t context;
  uint32_t is_last; /* the context's later changes are missing */
  uint64_t bytes;
};

#endif
