/* What instrumented code and the runtime share in memory.
 *
 * The pass pastes this file, less its directives, in front of every unit. It must therefore be
 * C89 and C++98 with GNU extensions, use no macro, and keep to reserved names.
 *
 * Every probe has a slot. A slot whose `offset` is zero is dormant, and its probe does nothing.
 * The runtime finds each unit through an ELF note, numbers its slots and opens them. */
#ifndef PARLANCE_FORMAT_PROBES_H
#define PARLANCE_FORMAT_PROBES_H

enum {
  __parlance_probes_version = 2,
  /* The note is named "Parlance"; it holds a 32-bit offset from its payload to the unit. */
  __parlance_note_type = 1,
  __parlance_max_depth = 255,
  __parlance_max_stack_arrays = 127,
  __parlance_max_tallies = 48,
  /* Code in a template does not know its element size until it is compiled, so it puts the size
   * above this bit of the address. Zero there stands for one. */
  __parlance_size_shift = 48
};

/* A request is a slot's address plus one of these, and comes with one value. */
enum {
  /* One execution. The value is the address touched, or zero where no lookup is wanted. */
  __parlance_request_touch = 0,
  /* The value is `work << 8 | n`. The thread's first n tallies belong to this slot and to the
   * n - 1 slots after it. */
  __parlance_request_tally = 1,
  /* A static array inside a function: the first tally holds its address and size. */
  __parlance_request_announce = 2,
  /* The call that is on top of the set of active sentences has returned memory, which may be a
   * piece of a larger array. The first tally holds its address and size. */
  __parlance_request_suballocate = 3,
  __parlance_request_mask = 7
};

/* A slot's traits are constant. A counting slot has the flags below, and two fields that give the
 * slots of its function's calls: how far before it they start, and how many they are.
 *
 * A call's slot says what becomes of memory allocated during the call. Such memory leaves a
 * function by a channel: its result, its object, or an argument. Nibble c holds one more than the
 * channel by which memory that arrives on channel c leaves the calling function, or zero where
 * the caller keeps it. The top nibble is the channel that applies where the callee is not
 * instrumented. */
enum {
  __parlance_trait_never_throttle = 1,
  __parlance_trait_once_per_team = 2,
  __parlance_trait_reads = 4,
  __parlance_trait_writes = 8,
  /* Twelve bits, signed: the bytes from one execution to the next, if they are few and constant. */
  __parlance_trait_stride_shift = 4,
  __parlance_trait_calls_before_shift = 16,
  __parlance_trait_call_count_shift = 40,

  __parlance_channel_result = 0,
  __parlance_channel_object = 1,
  __parlance_channel_first_argument = 2,
  __parlance_channel_count = 15
};

struct __parlance_slot {
  /* From the thread pointer to a `long` countdown. A touch subtracts one from it, a tally its
   * work, and either makes its request only when the result is not positive. The slots of calls,
   * announcements and stack arrays use no countdown. */
  int offset;
  /* Unique in the process, consecutive in a unit, and never zero. */
  unsigned id;
} __attribute__((__aligned__(8)));

struct __parlance_tally {
  unsigned long address;
  unsigned long count;
};

struct __parlance_stack_array {
  unsigned long begin;
  unsigned size;
  unsigned slot_id;
};

/* Lives in the runtime's static thread-local storage, and starts as all zeroes. */
struct __parlance_thread {
  /* The set of active sentences, as slot ids from the outermost call inwards. A function reads
   * `depth` on entry; before each call it stores the call's id at that index and sets `depth` just
   * above it. Any call thus repairs what a longjmp or a tail call left behind. The runtime may
   * replace an id by a value of its own with the top bit set. */
  unsigned depth;
  unsigned stack_array_count;
  unsigned sentences[__parlance_max_depth + 1];
  struct __parlance_tally tallies[__parlance_max_tallies];
  /* Innermost last. Entries that a longjmp skipped linger, below the stack pointer. */
  struct __parlance_stack_array stack_arrays[__parlance_max_stack_arrays + 1];
  /* The runtime's own: what is active below the first sentence. */
  unsigned root;
  /* Loops that hold counts, and statements that count ahead, which have begun and not ended. One
   * that is left by an exception, a jump or the end of the process stays in this sum. */
  int pending;
};

struct __parlance_static_array {
  const volatile void *begin;
  unsigned long size;
  unsigned long slot;
};

struct __parlance_unit {
  /* Set by the runtime before it opens a slot: the offset from the thread pointer to the
   * `__parlance_thread`, and the two ways to make a request. */
  long thread;
  void (*request)(unsigned long request, unsigned long value);
  /* x86-64 only. The caller pushes the value and then the request, and pops both. The stack is
   * not aligned, and every register but the flags must survive. */
  void (*preserving_request)(void);

  unsigned long version;
  /* Equal to `unit_id` in the unit's static table. */
  unsigned long id;
  unsigned long slot_count;
  struct __parlance_slot *slots;
  const unsigned long *traits;
  /* Ends with an entry of size zero. */
  const struct __parlance_static_array *static_arrays;
};

#endif
