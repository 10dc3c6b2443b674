/* The entries of a segment's CHUNK_EVENTS: what a traced thread did, and when. The kinds of waits,
 * transfers and samples are those of records.h. A change here raises SEGMENT_VERSION. */
#ifndef PARLANCE_FORMAT_EVENTS_H
#define PARLANCE_FORMAT_EVENTS_H

#include <stdint.h>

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
