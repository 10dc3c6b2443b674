/* The file that one profiled process writes, through a shared mapping, as it runs.
 *
 * A header is followed by chunks, each holding entries of one kind. An entry is filled before its
 * chunk's `count` includes it, so the file is valid at every moment, and after SIGKILL too. Times
 * are nanoseconds on the host's CLOCK_MONOTONIC. */
#ifndef PARLANCE_FORMAT_SEGMENT_H
#define PARLANCE_FORMAT_SEGMENT_H

#include <stddef.h>
#include <stdint.h>

/* The runtime records only if this variable names a folder. */
#define SEGMENT_FOLDER_VARIABLE "PARLANCE_SEGMENTS"
/* A process on a host that lacks that folder makes this one, to which the first has a link. */
#define SEGMENT_FALLBACK_VARIABLE "PARLANCE_SEGMENTS_FALLBACK"
#define SEGMENT_FALLBACK_LINK "other-hosts"
/* The name of the host that will merge, if that is known. */
#define SEGMENT_HOST_VARIABLE "PARLANCE_HOST"
#define SEGMENT_SUFFIX ".segment"
#define SEGMENT_MAGIC "PRLNSEG"
#define SEGMENT_VERSION 2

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
  LOSS_KINDS = 15,
};

enum segment_flag {
  SEGMENT_ENDED = 1, /* the process reached exit or exec, so that no count is pending */
  SEGMENT_MEASURES_STALLS = 2,
  SEGMENT_TRACED = 4,
  SEGMENT_LACKS_WAITS = 8,  /* an OpenMP runtime ran threads, and did not report on them */
  SEGMENT_UNKNOWN_MPI = 16, /* an MPI library was loaded for which there are no wrappers */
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
};

struct segment_chunk {
  uint32_t kind;
  uint32_t size; /* with this header */
  uint32_t count;
  uint32_t thread; /* whose records these are */
};

/* Where the process ran. A size is zero if unknown. */
struct segment_machine {
  char host[72];
  uint64_t start_date;         /* the header's `start_time`, in nanoseconds since 1970 */
  uint64_t cache_bytes;        /* of one core's own cache */
  uint64_t shared_cache_bytes; /* of the last level */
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

enum region_kind { REGION_PARALLEL, REGION_CRITICAL, REGION_TASK };

/* Added to the kind where the address is that of the body. */
enum { REGION_BY_BODY = 256 };

/* Memory that was carved out of another array has an origin as the heap's has. */
enum context_kind {
  CONTEXT_HEAP,
  CONTEXT_STATIC,
  CONTEXT_STACK,
  CONTEXT_SUBALLOCATED,
  CONTEXT_NAMED, /* by the program; its origin is the id of a name */
};

/* Memory of one origin. Context zero is memory that is no known array, and has no entry. */
struct segment_context {
  uint32_t id;
  uint32_t kind;
  /* For the heap, a node holding just the calls through which the memory flows, from the one that
   * keeps it down to the one that allocates it. Otherwise the slot id of the declared array. */
  uint32_t origin;
  uint32_t family; /* the narrowest; zero unless uninstrumented code allocates it */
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

/* Each has the member of `segment_record` that bears its name. */
enum record_kind {
  RECORD_COUNT,
  RECORD_SAMPLE,
  RECORD_WAIT,
  RECORD_OVERHEAD,
  RECORD_FAULT,
  RECORD_HEAT,
  RECORD_HISTORY,
  RECORD_TRANSFER,
  RECORD_STALL_ADDRESS,
  RECORD_SPAN,
  RECORD_CAUSE,
};

/* The `instruction` of a cause that was asleep or in a call, or of which nothing is known. */
enum { CAUSE_NOT_RUNNING = 1 };

enum stall_access { STALL_LOAD, STALL_STORE, STALL_ATOMIC };

/* A span has its first moment in the high half, and its last in the low. They count this many
 * nanoseconds from the segment's start, from one. */
enum { SPAN_UNIT = 1000000, SPAN_BITS = 32 };

enum transfer_kind { TRANSFER_READ, TRANSFER_WRITE, TRANSFER_SEND, TRANSFER_RECEIVE };

enum { SEGMENT_HEAT_BINS = 1024, SEGMENT_TIME_BINS = 64, SEGMENT_BIN_TIME = 8000000 };

/* The file to which the runtime appends its debug log. */
#define SEGMENT_LOG_VARIABLE "PARLANCE_LOG"

/* Set to anything but zero, this has page faults estimated without perf. */
#define SEGMENT_NO_PERF_VARIABLE "PARLANCE_NO_PERF"

/* The share of a thread's time that profiling should stay under, such as 0.03. */
#define SEGMENT_BUDGET_VARIABLE "PARLANCE_BUDGET"
/* Set to anything but zero, this keeps every probe from being throttled. */
#define SEGMENT_EXACT_VARIABLE "PARLANCE_EXACT"

/* In the allocator, a sample's `context` is that of the block. */
enum sample_kind {
  SAMPLE_ORDINARY,
  SAMPLE_ON_STACK,
  SAMPLE_UNNAMED_MEMORY,
  SAMPLE_IN_FAULT,
  SAMPLE_IN_ALLOCATOR
};

enum overhead_kind {
  OVERHEAD_RUNTIME, /* requests and adaptors */
  OVERHEAD_PROBES,  /* their instructions in the program, whether or not they fire */
  OVERHEAD_SAMPLING,
};

enum heat_use {
  HEAT_READ, /* by a probe */
  HEAT_WRITTEN,
  HEAT_STALLED, /* by a sample */
  HEAT_FIRST_TOUCH,
};

/* A wait for a message or at a collective has no cause in this process: its `context` is the
 * array that is awaited, and its `object` the communicator or window. */
enum wait_kind {
  WAIT_BARRIER,
  WAIT_IDLE,
  WAIT_LOCK,
  WAIT_TASKS,
  WAIT_CONDITION,
  WAIT_JOIN,
  WAIT_LATE_SENDER,
  WAIT_LATE_RECEIVER,
  WAIT_COLLECTIVE, /* MPI's start and end too */
  WAIT_SLEEP,      /* sleep, poll and the like: off the processor, but for nobody in the program */
};

enum record_flag {
  RECORD_ESTIMATED = 1,
  RECORD_NO_OFFSET = 2, /* of a sample: the start of its block was never found */
  /* Of a transfer through a stream. One that is line-buffered counts as unbuffered. */
  RECORD_BUFFERED = 4,
  RECORD_UNBUFFERED = 8,
};

/* What code that serves all kinds may read. Every payload starts with these three words. */
struct record_any {
  uint64_t key;
  uint64_t events, amount; /* these add up */
};

struct record_count {
  uint64_t slot;
  uint64_t requests;      /* whose first count went here */
  uint64_t executions;    /* times the size that came with the address */
  uint64_t request_limit; /* the runtime's own: where `requests` is next looked at */
};

/* Where `context` is set, the instruction was held up by that memory. Waiting threads give none. */
struct record_sample {
  uint64_t instruction;
  uint64_t samples;
  uint64_t time;   /* that they stand for */
  uint64_t offset; /* of the latest address, into its block */
  uint64_t span;
};

/* The thread that caused the wait was at `cause_node`, in `instruction`, held up by `context`.
 * Waits too short to be divided among their causes have no `instruction`, and `cause_node` is where
 * they were let go on. */
struct record_wait {
  uint64_t instruction;
  uint64_t waits;
  uint64_t time;
};

/* Time that went to profiling, as far as samples and the cost model know. It is in no other record
 * of the thread. */
struct record_overhead {
  uint64_t unused;
  uint64_t samples;
  uint64_t time;
};

/* Page faults in `context`. */
struct record_fault {
  uint64_t instruction; /* zero if unknown */
  uint64_t samples;
  uint64_t faults;
  uint64_t offset; /* of the latest address, into its block */
};

/* A use of one of the SEGMENT_HEAT_BINS equal bins of a block of `context`. `node` is zero. */
struct record_heat {
  uint64_t bin;
  uint64_t samples;
  uint64_t weight; /* the time of stalls, or the pages of first touches */
  uint64_t offset; /* of the latest address, into its block */
};

/* Sampled time under `node`, held up by `context`. A bin is SEGMENT_BIN_TIME << `bin_scale` wide,
 * from the segment's start. A run keeps at most SEGMENT_TIME_BINS of each scale. */
struct record_history {
  uint64_t bin;
  uint64_t samples;
  uint64_t time;
};

/* Calls that moved `context` to or from the file, communicator or window `object`. No sample is
 * taken during them. */
struct record_transfer {
  uint64_t peer; /* one more than the other rank in the job, or zero if there is no single one */
  uint64_t calls;
  uint64_t bytes;
  uint64_t system_calls; /* that moved the bytes of a file */
  uint64_t time;         /* less the part that is in waits */
};

/* Samples that were held up at one address. A thread keeps only some, and scales their time up for
 * the rest. */
struct record_stall_address {
  uint64_t address;
  uint64_t samples;
  uint64_t time;
  uint64_t offset;      /* into its block; UINT64_MAX if that was not found */
  uint64_t instruction; /* the latest */
};

/* Timed calls were made under `node`. Only some are noted. */
struct record_span {
  uint64_t unused;
  uint64_t calls;
  uint64_t reserved[2];
  uint64_t span;
};

/* A cause, as in a wait, that was seen during the short waits with the same `node` and `wait_kind`
 * whose `cause_node` is this one's `release_node`. */
struct record_cause {
  uint64_t instruction;
  uint64_t samples;
  uint64_t time;
};

/* Costs of one thread. The key is all before the payload but `flags` and `settled_requests`, and
 * the payload's first word. Several records may have the same key; they add up.
 *
 * The last calls of a node may be ones that have returned: a function's latest call stays in the
 * set until its next. Where a node holds a call from the function that the record's slot or
 * instruction is in, that call and those after it are over. */
struct segment_record {
  uint8_t kind;
  union {
    uint8_t variant; /* whichever of these the kind has */
    uint8_t sample_kind, wait_kind, overhead_kind, heat_use, bin_scale, transfer_kind, stall_access;
  };
  uint16_t flags;
  uint32_t node;
  uint32_t context;
  uint32_t cause_node;
  union {
    uint32_t object;       /* the id of a name, or zero */
    uint32_t release_node; /* of a cause */
  };
  uint32_t settled_requests; /* of a count; the runtime's own */
  union {
    struct record_any any;
    struct record_count count;
    struct record_sample sample;
    struct record_wait wait;
    struct record_overhead overhead;
    struct record_fault fault;
    struct record_heat heat;
    struct record_history history;
    struct record_transfer transfer;
    struct record_stall_address stall_address;
    struct record_span span;
    struct record_cause cause;
  };
};

_Static_assert(sizeof(struct segment_record) == 64, "a record fills one cache line");
#define RECORD_SUMS_ARE(first, second)                                                             \
  _Static_assert(                                                                                  \
      offsetof(struct segment_record, first) == offsetof(struct segment_record, any.events) &&     \
          offsetof(struct segment_record, second) == offsetof(struct segment_record, any.amount),  \
      "a payload starts as `any` does")
RECORD_SUMS_ARE(count.requests, count.executions);
RECORD_SUMS_ARE(sample.samples, sample.time);
RECORD_SUMS_ARE(wait.waits, wait.time);
RECORD_SUMS_ARE(overhead.samples, overhead.time);
RECORD_SUMS_ARE(fault.samples, fault.faults);
RECORD_SUMS_ARE(heat.samples, heat.weight);
RECORD_SUMS_ARE(history.samples, history.time);
RECORD_SUMS_ARE(transfer.calls, transfer.bytes);
RECORD_SUMS_ARE(stall_address.samples, stall_address.time);
RECORD_SUMS_ARE(span.calls, span.reserved);
RECORD_SUMS_ARE(cause.samples, cause.time);

/* The events that each process may keep. Without it, or at zero, none is traced. */
#define SEGMENT_TRACE_VARIABLE "PARLANCE_TRACE"

enum { SEGMENT_MOST_EVENTS = 2000000 };

enum event_kind {
  EVENT_REGION, /* one thread's part in it, up to the closing barrier */
  EVENT_TASK,
  EVENT_WAIT,
  EVENT_FILE_CALL,
  EVENT_MPI_CALL,
  EVENT_MESSAGE, /* with the times of the call that starts a send or ends a receive */
  EVENT_PHASE,   /* `object` begins, and the one before ends */
  EVENT_SAMPLE,
  EVENT_START,   /* of the thread; as a wait that its creator ended */
  EVENT_DROPPED, /* events came after the thread's last, and found no room */
};

enum mpi_call_kind { MPI_CALL_MESSAGES, MPI_CALL_COLLECTIVE, MPI_CALL_START_OR_END };

/* A thread's events are written as they end. */
struct segment_event {
  uint8_t kind;
  union {
    uint8_t wait_kind, transfer_kind, mpi_call_kind, sample_kind;
  };
  uint16_t is_collective; /* of a message */
  uint32_t thread;
  uint32_t node;
  uint32_t context;
  uint32_t object;
  union {
    uint32_t releaser; /* of a wait: one more than the id of the thread that ended it, or zero */
    uint32_t peer;     /* of a message: one more than the other rank, or zero */
  };
  uint64_t begin;
  union {
    uint64_t end;
    uint64_t instruction; /* of a sample, which has no length */
  };
  union {
    uint64_t release_time; /* of a wait that has a `releaser` */
    uint64_t bytes;        /* of a file call or a message */
    uint64_t sampled_time; /* that a sample stands for */
    uint64_t dropped;      /* how many events */
  };
};

_Static_assert(sizeof(struct segment_event) == 48, "the format is fixed");

#endif
