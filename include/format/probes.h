/* What instrumented code and the runtime share in memory.
 *
 * The pass pastes this file, less its directives, in front of every unit. It must therefore be
 * C89 and C++98 with GNU extensions, use no macro, and keep to reserved names.
 *
 * Code has a clean copy and a probed one, and a check chooses between them. Every probe has a slot.
 * The runtime finds each unit through an ELF note, numbers its checks and slots, and opens them.
 * Until then the clean copy runs. */
#ifndef PARLANCE_FORMAT_PROBES_H
#define PARLANCE_FORMAT_PROBES_H

enum {
  __parlance_probes_version = 4,
  /* The note is named "Parlance"; it holds a 32-bit offset from its payload to the unit. */
  __parlance_note_type = 1,
  __parlance_max_depth = 255,
  __parlance_max_stack_arrays = 127,
  /* As many as fit where `parlance attach` has room for them. */
  __parlance_max_tallies = 32,
  /* Code in a template does not know its element size until it is compiled, so it puts the size
   * above this bit of the address. Zero there stands for one. */
  __parlance_size_shift = 48
};

/* A request is a slot's address plus one of these, and comes with a value and a weight: the
 * number of runs that this one stands for. */
enum {
  /* One execution. The value is the address touched, or zero where no lookup is wanted. */
  __parlance_request_touch = 0,
  /* The value is n. The thread's first n tallies belong to this slot and to the n - 1 after it. */
  __parlance_request_tally = 1,
  /* A static array inside a function: the first tally holds its address and size. */
  __parlance_request_announce = 2,
  /* The call that is on top of the set of active sentences has returned memory, which may be a
   * piece of a larger array. The first tally holds its address and size. */
  __parlance_request_suballocate = 3,
  __parlance_request_mask = 7
};

/* A check whose countdown has run out tells the runtime its address and its function's callee
 * number. The answer is a weight, above a frame. With no address, it asks only for a frame.
 *
 * A frame is zero where no sentences are to be kept. Any other is a depth, above these flags. */
enum {
  __parlance_frame_is_kept = 1,
  /* It lasts for one construct or call. */
  __parlance_frame_is_brief = 2,
  /* The sentence below the depth stands for clean callers, and is the frame's to remove. This is
   * the last bit that the shift drops. */
  __parlance_frame_has_callers = 4,
  __parlance_frame_depth_shift = 3,
  __parlance_weight_shift = 16
};

/* The check of a loop or a label keeps its countdown in a local variable. When that runs out, it
 * tells the runtime its address plus one, and the answer that it had last, or at first minus the
 * weight of the checks around it. The answer is the next countdown, above a field of the runtime's
 * own, above a weight. */
enum { __parlance_loop_field_bits = 21 };

/* A callee number is a hash of the function's name, or one of these. */
enum {
  __parlance_callee_unknown = 0,
  /* It runs no code of the user's. */
  __parlance_callee_library = 1,
  /* A thread, a region or a task, to which the runtime has handed the sentences on. */
  __parlance_callee_handed_on = 2,
  __parlance_first_hashed_callee = 3
};

/* A slot's traits are constant. A counting slot has the flags below, and two fields that give the
 * slots of its function's calls: how far before it they start, and how many they are.
 *
 * A call's slot says what becomes of memory allocated during the call. Such memory leaves a
 * function by a channel: its result, its object, or an argument. Nibble c holds one more than the
 * channel by which memory that arrives on channel c leaves the calling function, or zero where
 * the caller keeps it. The top nibble is the channel that applies where the callee is not
 * instrumented.
 *
 * Memory is on the lost channel where a library of containers does with it what no flow can follow.
 * The next call takes it as it would from a callee that is not instrumented. */
enum {
  /* Of a check whose code could never leave its probed copy. It opens only for an exact run. */
  __parlance_trait_only_exact = 1,
  /* Of a check whose code has no loop, so that each entry does little. */
  __parlance_trait_is_short = 2,

  /* Its count is not the number of steps that led to its address. If it has a stride, the next
   * tally has that number. Otherwise nothing tells where it has been. */
  __parlance_trait_counts_no_steps = 1,
  __parlance_trait_once_per_team = 2,
  __parlance_trait_reads = 4,
  __parlance_trait_writes = 8,
  /* Twelve bits, signed: the bytes of one step, if they are few and constant. */
  __parlance_trait_stride_shift = 4,
  __parlance_longest_trait_stride = 2047,
  __parlance_trait_calls_before_shift = 16,
  __parlance_trait_call_count_shift = 40,

  __parlance_channel_result = 0,
  __parlance_channel_object = 1,
  __parlance_channel_first_argument = 2,
  __parlance_channel_lost = 14,
  __parlance_channel_count = 15
};

struct __parlance_slot {
  /* Zero while it is closed, and its probe makes no request. */
  int state;
  /* Unique in the process, consecutive in a unit, and never zero. */
  unsigned id;
} __attribute__((__aligned__(8)));

struct __parlance_check {
  /* From the thread pointer to a `long` countdown; zero while it is closed. The check takes one
   * off, and chooses the probed copy if that leaves less than zero. */
  int offset;
  /* As a slot's. A unit's checks are numbered after its slots. */
  unsigned id;
};

/* Where a sentence was entered, by the low bits of two addresses. They tell the runtime which
 * frames on the stack are those of clean code, and which sentences have outlived their function. */
struct __parlance_origin {
  unsigned stack_pointer;
  unsigned short return_address;
  unsigned short callee;
};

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
  /* The set of active sentences, as slot ids from the outermost call inwards. A probed copy has
   * `depth` in its frame; before each call it stores the call's id at that index and sets `depth`
   * just above it. Any call thus repairs what a longjmp or a tail call left behind. The runtime may
   * replace an id by a value of its own with the top bit set. */
  unsigned depth;
  unsigned stack_array_count;
  unsigned sentences[__parlance_max_depth + 1];
  struct __parlance_origin origins[__parlance_max_depth + 1];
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
  /* Set by the runtime before it opens anything: the offset from the thread pointer to the
   * `__parlance_thread`, and the ways in. Under `parlance attach` the offset stays zero, and so do
   * all frames. */
  long thread;
  void (*request)(unsigned long request, unsigned long value, unsigned long weight);
  unsigned long (*check)(unsigned long check, unsigned long value);

  /* Third after `thread` in every version, so that the runtime can tell which it has. */
  unsigned long version;
  /* Equal to `unit_id` in the unit's static table. */
  unsigned long id;
  unsigned long slot_count;
  struct __parlance_slot *slots;
  unsigned long check_count;
  struct __parlance_check *checks;
  /* Of the slots, and then of the checks. */
  const unsigned long *traits;
  /* Ends with an entry of size zero. */
  const struct __parlance_static_array *static_arrays;

  /* x86-64 only, and set as those above are. The caller steps over the red zone and pushes the
   * arguments, last first, and then pops them. An answer takes the place of the last. The stack is
   * not aligned, and every register but the flags must survive. */
  void (*preserving_request)(void);
  void (*preserving_check)(void);

  /* From the thread pointer to the tallies. Set before any slot is opened. */
  long tallies;
};

#endif
