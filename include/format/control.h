/* How `parlance steer` changes a running program, and how the program answers.
 *
 * The control file lies among a run's segments, and is a list of orders that only grows. Senders
 * lock it against each other. A process takes no lock and maps nothing: it looks at the file's
 * size now and then, and reads what is new. One that starts late reads it all. It answers in its
 * own segment, in three kinds of chunk. */
#ifndef PARLANCE_FORMAT_CONTROL_H
#define PARLANCE_FORMAT_CONTROL_H

#include <stddef.h>
#include <stdint.h>

#define CONTROL_FILE "control"

enum {
  CONTROL_NAME_SIZE = 128,
  CONTROL_CHOICES_SIZE = 256,
  CONTROL_SLOTS = 8 * CONTROL_NAME_SIZE,
  CONTROL_MOST_PARAMETERS = 64,
  CONTROL_MOST_THREADS = 4096,
  CONTROL_MOST_ORDERS = 1 << 18,
};

/* Coarse has samples, waits, transfers and allocations, and counts only what is in focus. */
enum control_level { LEVEL_FULL, LEVEL_COARSE, LEVEL_PAUSED };

/* As in `omp_sched_t`. */
enum control_schedule { SCHEDULE_STATIC = 1, SCHEDULE_DYNAMIC, SCHEDULE_GUIDED, SCHEDULE_AUTO };

enum order_kind {
  ORDER_LEVEL = 1, /* `number` is a control_level; any but a pause forgets the focus */
  ORDER_RESUME,
  ORDER_FORGET_FOCUS,
  ORDER_SLOTS,    /* of unit `value`: bit b of `text` puts slot `number + b` in focus */
  ORDER_FOCUS,    /* counts just the slots that are in focus, for the sake of `text` */
  ORDER_PHASE,    /* `text`, or none if that is empty */
  ORDER_SCHEDULE, /* `number` is a control_schedule, and `value` the chunk or zero */
  ORDER_THREADS,  /* `value` threads; more than the program chose only if `number` is set */
  ORDER_SET,      /* parameter `text`, of type `number` */
  ORDER_ADVICE,   /* posix_fadvise's `number`, for the file `text`, whose inode is `value` */
  /* A thread asks, and waits for one of these three, when it gives a context more than `value` page
   * faults. A negative `value` ends that. */
  ORDER_WATCH_FAULTS,
  ORDER_GO_ON, /* for process `value`; it is to ask about that context again only if `number` is set
                */
  ORDER_STOP,  /* if `number` is set; else it takes that back */
};

union control_value {
  int64_t integer;
  double real;
};

struct control_order {
  uint64_t check;  /* an order that fails it is passed over */
  uint64_t serial; /* rises through the file */
  uint32_t kind;
  uint32_t number;
  union control_value value;
  char text[CONTROL_NAME_SIZE];
};

static inline uint64_t control_check(const struct control_order *order) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (size_t i = sizeof order->check; i < sizeof *order; i++)
    hash = (hash ^ ((const unsigned char *)order)[i]) * 0x100000001b3U;
  return hash;
}

/* What a process has done since it started. */
struct control_totals {
  uint64_t time;        /* the clock, when the rest were read */
  uint64_t thread_time; /* the lives of its threads */
  uint64_t wait_time;
  uint64_t regions; /* outermost ones of the initial thread */
  uint64_t points;
};

/* The one entry of CHUNK_STEERING. Each `serial` is that of the latest order of its sort that was
 * dealt with, which may be by refusing it. */
struct segment_steering {
  uint64_t serial, schedule_serial, threads_serial;
  struct control_totals totals;
  uint64_t samples; /* the timer's, recorded or not */
  uint32_t level;
  /* These four are zero until the first parallel region. */
  uint32_t schedule, chunk, threads;
  uint32_t own_threads;   /* the team size that the program chose */
  uint32_t is_asking;     /* about a context's faults */
  int32_t stopped_thread; /* the tid of the latest that stopped the process */
  uint32_t reserved;
  char focus[CONTROL_NAME_SIZE], phase[CONTROL_NAME_SIZE];
};

/* As in parlance.h. */
enum parameter_type {
  PARAMETER_WITHDRAWN,
  PARAMETER_INT,
  PARAMETER_LONG,
  PARAMETER_REAL,
  PARAMETER_BOOLEAN,
  PARAMETER_CHOICE,
};

struct segment_parameter {
  uint64_t serial;
  uint32_t type;
  uint32_t reserved;
  union control_value value, least, most;
  char name[CONTROL_NAME_SIZE];
  char choices[CONTROL_CHOICES_SIZE]; /* with `|` between them */
};

/* One side of a change. The members mean what they do in an order of the change's kind. */
struct control_setting {
  uint32_t number;
  uint32_t reserved;
  union control_value value;
  char text[CONTROL_NAME_SIZE];
};

/* A change that took effect. Pausing, resuming and focusing are all ORDER_LEVEL, whose `text` is
 * the focus. */
struct segment_change {
  uint32_t kind;
  uint32_t reserved;
  struct control_totals totals;
  struct control_setting before, after;
};

#endif
