/* The entries of a segment's CHUNK_RECORDS: each thread's costs, summed as it runs. A change here
 * raises SEGMENT_VERSION. */
#ifndef PARLANCE_FORMAT_RECORDS_H
#define PARLANCE_FORMAT_RECORDS_H

#include <stddef.h>
#include <stdint.h>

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
  RECORD_KERNEL,
  RECORD_COUNTER,
  RECORD_STOP,
};

/* The `instruction` of a cause that was asleep or in a call, or of which nothing is known. */
enum { CAUSE_NOT_RUNNING = 1 };

enum stall_access { STALL_LOAD, STALL_STORE, STALL_ATOMIC };

/* A span has its first moment in the high half, and its last in the low. They count this many
 * nanoseconds from the segment's start, from one. */
enum { SPAN_UNIT = 1000000, SPAN_BITS = 32 };

enum transfer_kind { TRANSFER_READ, TRANSFER_WRITE, TRANSFER_SEND, TRANSFER_RECEIVE, TRANSFER_MAP };

/* Where in a file a call went, after the thread's call before it. */
enum file_pattern { FILE_UNPLACED, FILE_SEQUENTIAL, FILE_STRIDED, FILE_RANDOM, FILE_READ_AGAIN };

/* What the bytes of a file's record are. All but the first are of Fortran's statements. */
enum file_bytes {
  FILE_BYTES_MOVED,
  FILE_BYTES_OF_ITEMS,      /* unformatted, and so moved as they are */
  FILE_BYTES_OF_TEXT_ITEMS, /* formatted: their size in memory */
  FILE_BYTES_OF_TEXT,       /* what was moved for those, which the merge shares among them */
};

enum { SEGMENT_HEAT_BINS = 1024, SEGMENT_TIME_BINS = 64, SEGMENT_BIN_TIME = 8000000 };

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

/* Why a thread was in the kernel. */
enum kernel_entry {
  KERNEL_FOR_INTERRUPT,
  KERNEL_FOR_FAULT,
  KERNEL_FOR_READ,
  KERNEL_FOR_WRITE,
  KERNEL_FOR_ALLOCATOR,
  KERNEL_FOR_CALL, /* any other system call */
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
  uint64_t time;   /* that they stand for; none if it went to a Fortran statement */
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

/* An even use of some of the SEGMENT_HEAT_BINS equal bins of a block of `context`: of `bin`, and so
 * many before it. `node` is zero. */
struct record_heat {
  uint32_t bin, bins_before;
  uint64_t samples;
  uint64_t weight; /* the time of stalls, or the pages of first touches */
};

/* Sampled time under `node`, held up by `context`. A bin is SEGMENT_BIN_TIME << `bin_scale` wide,
 * from the segment's start. A run keeps at most SEGMENT_TIME_BINS of each scale. */
struct record_history {
  uint64_t bin;
  uint64_t samples;
  uint64_t time;
};

/* Calls that moved `context` to or from the file, communicator or window `object`. No sample has
 * their time. */
struct record_transfer {
  union {
    uint64_t peer; /* one more than the other rank in the job, or zero if there is no single one */
    uint64_t form; /* for a file, an `enum file_bytes` */
  };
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

/* Samples of the kernel, working on `context` or the file `object`. Other records have their time
 * too. `cause_node` is the kernel's stack, or zero where that is hidden. */
struct record_kernel {
  uint64_t instruction; /* the program's */
  uint64_t samples;
  uint64_t time;
  uint64_t offset; /* of the latest address, into its block */
};

/* Samples of the event whose name is `object`, each standing for those since the one before. */
struct record_counter {
  uint64_t instruction;
  uint64_t samples;
  uint64_t events;
  uint64_t offset; /* of the latest address, into its block */
};

/* A breakpoint has stopped the process here. `context` is that of the page fault which did it. */
struct record_stop {
  uint64_t instruction;
  uint64_t stops;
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
    uint8_t sample_kind, wait_kind, overhead_kind, heat_use, bin_scale, transfer_kind, stall_access,
        kernel_entry;
  };
  uint16_t flags;
  uint32_t node;
  uint32_t context;
  union {
    uint32_t cause_node;
    uint32_t file_pattern; /* of a transfer */
  };
  union {
    uint32_t object;       /* the id of a name, or zero */
    uint32_t release_node; /* of a cause */
    uint32_t is_subnormal; /* of a sample: arithmetic there had such an operand or result */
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
    struct record_kernel kernel;
    struct record_counter counter;
    struct record_stop stop;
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
RECORD_SUMS_ARE(kernel.samples, kernel.time);
RECORD_SUMS_ARE(counter.samples, counter.events);

#endif
