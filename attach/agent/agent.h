/* The agent answers an instrumented program's checks and logs its probes' counts, in place of the
 * runtime, which cannot join a process late. The attacher reads and writes its state from outside.
 *
 * No thread is stopped for it. The attacher copies a stub into unused bytes of the process's code,
 * and points the units at that. The first check that reaches the stub maps the agent's memory, and
 * the attacher fills it. Once the lease has run out, each check and slot closes itself, so it makes
 * no difference how the attacher ends. */
#ifndef PARLANCE_ATTACH_AGENT_AGENT_H
#define PARLANCE_ATTACH_AGENT_AGENT_H

#include "attach/arch/processor.h"
#include "format/probes.h"
#include "maprt/arch/processor.h"

/* A check or slot of class c lets one in 8 to the c through. */
enum { CLASSES = 7, CLASS_BITS = 3 };
enum { AGENT_RATES = 1 << 14, AGENT_LOG_ENTRIES = 1 << 14 };

/* In the spare bytes of each thread. A check's `offset` is that of its class's countdown. */
struct agent_thread {
  struct __parlance_tally tallies[__parlance_max_tallies];
  long countdowns[CLASSES];
  uint32_t started; /* a bit for each of those */
  uint32_t draws;
};

_Static_assert(sizeof(struct agent_thread) <= SPARE_BYTES, "it fits");
enum { FIRST_COUNTDOWN = SPARE_BYTES_OFFSET + offsetof(struct agent_thread, countdowns) };

struct agent_count {
  uint64_t number; /* from one; it is written last */
  uint64_t address, executions;
  uint32_t slot;
  int32_t tid;
};

/* Times are the processor's ticks. */
struct agent_state {
  uint64_t signature; /* of the code; zero until that and `check` are in place */
  unsigned long (*check)(unsigned long address, unsigned long value);
  struct agent_terms {
    uint64_t lease;
    uint64_t gap; /* the least between the probed entries of one check */
  } terms;
  _Alignas(CACHE_LINE) uint64_t logged;
  _Alignas(CACHE_LINE) struct agent_rate {
    uint64_t since, events;
  } rates[AGENT_RATES];
  struct agent_count log[AGENT_LOG_ENTRIES];
};

struct agent_memory {
  char code[SYSTEM_PAGE];
  struct agent_state state;
};

/* The stub is followed by the address of a word, which is zero, one of these, or the memory's
 * address. */
enum { AGENT_IS_BEING_MAPPED = 1, AGENT_WAS_REFUSED };

/* For a loop's check: no iteration of the next million is probed. */
#define AGENT_ANSWER_NEVER (1UL << 62)

/* The linker gives these their names. */
extern HIDDEN const char __start_agent_code[], __stop_agent_code[];
extern HIDDEN const char __start_agent_stub[], __stop_agent_stub[];
#define IN_SECTION(name) __attribute__((section(#name), flatten))

HIDDEN unsigned long agent_check(unsigned long address, unsigned long value);
PRESERVING void agent_request(struct pushed pushed);
HIDDEN unsigned long stub_check(unsigned long address, unsigned long value);
/* The ways in, as format/probes.h has them. */
extern HIDDEN const char stub_check_preserving[], stub_check_portable[];
extern HIDDEN const char agent_request_preserving[], agent_request_portable[];

#endif
