/* Each check and slot finds the class at which it comes about once in a gap. Checks of a class
 * share a countdown, and each probed entry stands for that class's mean interval. */
#include "attach/agent/agent.h"

#include "maprt/primitives/numbers.h"

enum { EVENTS_PER_REVIEW = 16, GAPS_OF_A_RARE_EVENT = 16, REQUESTS_PER_GAP = 16 };

static FAST_PATH struct agent_state *own_state(void) {
  uintptr_t code = (uintptr_t)__start_agent_code;
  OPAQUE(code);
  return &((struct agent_memory *)code)->state;
}

static FAST_PATH void *near_thread_pointer(size_t offset) {
  char *pointer = __builtin_thread_pointer();
  OPAQUE(pointer);
  return pointer + offset;
}

static FAST_PATH uint64_t mean_of(unsigned class) { return 1UL << CLASS_BITS * class; }

/* The limit is a power of two. */
static FAST_PATH uint64_t draw_below(struct agent_thread *thread, uint64_t limit) {
  uint64_t bits = hash_word((uintptr_t)thread + ++thread->draws);
  return hash_word(bits ^ bits >> 31) >> 32 & (limit - 1);
}

static FAST_PATH uint64_t draw_interval(struct agent_thread *thread, uint64_t mean) {
  return mean > 1 ? mean / 2 + draw_below(thread, mean) + draw_below(thread, 2) : 1;
}

/* Returns the class from now on. Threads may do this at once, which at worst puts a review off. */
static FAST_PATH unsigned review(unsigned id, unsigned class, uint64_t now, uint64_t gap) {
  struct agent_rate *rate = &own_state()->rates[id % AGENT_RATES];
  uint64_t passed = now - PEEK(rate->since), events = PEEK(rate->events) + 1;
  bool is_rare = passed / EVENTS_PER_REVIEW / GAPS_OF_A_RARE_EVENT > gap;
  bool is_due = is_rare || events >= EVENTS_PER_REVIEW;
  POKE(rate->events, is_due ? 0 : events);
  if (!is_due) return class;
  POKE(rate->since, now);
  if (is_rare) return class - (class > 0);
  return class + (passed / EVENTS_PER_REVIEW < gap && class + 1 < CLASSES);
}

static FAST_PATH void book(struct __parlance_check *check, unsigned class, uint64_t now) {
  unsigned next = review(check->id, class, now, PEEK(own_state()->terms.gap));
  if (next != class) POKE(check->offset, (int)(FIRST_COUNTDOWN + next * sizeof(long)));
}

/* A countdown starts at a random place in an interval. Returns the entry's weight. */
static FAST_PATH uint64_t weigh(struct agent_thread *thread, unsigned class) {
  long *countdown = &thread->countdowns[class];
  uint64_t mean = mean_of(class);
  if (*countdown < 0 && !(thread->started >> class & 1)) {
    thread->started |= 1U << class;
    *countdown = (long)draw_below(thread, mean) - 1;
  }
  if (*countdown >= 0) return 0;
  *countdown = (long)draw_interval(thread, mean) - 1;
  return mean;
}

/* An answer that skips iterations keeps the weight of the one after them in its middle field. */
static FAST_PATH uint64_t iterate(struct agent_thread *thread, unsigned class, uint64_t last) {
  enum { BITS = __parlance_loop_field_bits, FIELD = (1 << BITS) - 1 };
  uint64_t mean = mean_of(class);
  if ((int64_t)last > 0 && !(last & FIELD)) return greater(last >> BITS & FIELD, 1);
  uint64_t left = (int64_t)last > 0 ? draw_interval(thread, mean) : 1 + draw_below(thread, mean);
  return left > 1 ? ((left - 2) << BITS | mean) << BITS : mean;
}

IN_SECTION(agent_code) unsigned long agent_check(unsigned long address, unsigned long value) {
  struct agent_thread *thread = near_thread_pointer(SPARE_BYTES_OFFSET);
  struct __parlance_check *check = (struct __parlance_check *)(address & ~1UL);
  if (!check) return 0;
  uint64_t now = processor_ticks();
  unsigned class = (unsigned)(PEEK(check->offset) - FIRST_COUNTDOWN) / sizeof(long);
  if (now > PEEK(own_state()->terms.lease)) POKE(check->offset, 0);
  if (class >= CLASSES || !PEEK(check->offset)) return address & 1 ? AGENT_ANSWER_NEVER : 0;
  uint64_t answer = address & 1 ? iterate(thread, class, value) : weigh(thread, class);
  if (answer % (1UL << __parlance_loop_field_bits)) book(check, class, now);
  return address & 1 ? answer : answer << __parlance_weight_shift;
}

static FAST_PATH void log_count(uint32_t slot, struct __parlance_tally tally, uint64_t weight) {
  struct agent_state *state = own_state();
  uint64_t number = ADD(state->logged, 1), size = tally.address >> __parlance_size_shift;
  struct agent_count *entry = &state->log[(number - 1) % AGENT_LOG_ENTRIES];
  POKE(entry->address, tally.address - (size << __parlance_size_shift));
  POKE(entry->executions, weight * tally.count * greater(size, 1));
  POKE(entry->slot, slot);
  POKE(entry->tid, *(const int32_t *)near_thread_pointer(THREAD_ID_OFFSET));
  STORE(entry->number, number);
}

/* An open slot's `state` is one more than its class. Those of constructs are under no check. */
IN_SECTION(agent_code) void agent_request(struct pushed pushed) {
  stop_unwinders();
  struct agent_thread *thread = near_thread_pointer(SPARE_BYTES_OFFSET);
  unsigned long kind = pushed.request & __parlance_request_mask;
  struct __parlance_slot *slot = (struct __parlance_slot *)(pushed.request - kind);
  unsigned class = (unsigned)PEEK(slot->state) - 1;
  if (class >= CLASSES || draw_below(thread, mean_of(class))) return;
  uint64_t now = processor_ticks(), weight = pushed.weight * mean_of(class);
  if (now > PEEK(own_state()->terms.lease) || kind > __parlance_request_tally) {
    POKE(slot->state, 0);
    return;
  }
  unsigned next = review(slot->id, class, now, PEEK(own_state()->terms.gap) / REQUESTS_PER_GAP);
  if (next != class) POKE(slot->state, (int)next + 1);
  if (kind == __parlance_request_touch) {
    log_count(slot->id, (struct __parlance_tally){pushed.value, 1}, weight);
    return;
  }
  for (unsigned i = 0; i < lesser(pushed.value, __parlance_max_tallies); i++)
    if (thread->tallies[i].count) log_count(slot->id + i, thread->tallies[i], weight);
}
