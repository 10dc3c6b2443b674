/* Whose code an instruction is, and how to leave its frame. Any thread may ask, even in a signal
 * handler; one at a time may add and remove modules. */
#ifndef PARLANCE_MAPRT_UNWIND_CODE_H
#define PARLANCE_MAPRT_UNWIND_CODE_H

#include "format/segment.h"
#include "maprt/unwind/frame_rules.h"

enum code_owner {
  CODE_LIBRARY,        /* the system's, or nobody's */
  CODE_RUNTIME,        /* Parlance's or OpenMP's, which hand sentences on to what they call */
  CODE_UNINSTRUMENTED, /* the user's, in a module without probes */
  CODE_INSTRUMENTED,   /* in a module with probes */
  /* The same, once its function has been searched for them. */
  CODE_BESIDE_PROBES,
  CODE_PROBED,
};

struct module_code {
  struct span_of_memory text;
  struct unwind_tables tables;
  enum code_owner owner;
};

struct code_facts {
  int32_t base_offset; /* these four are a frame_rule */
  int16_t pointer_offset;
  uint8_t base : 4, pointer : 4;
  uint8_t owner;
};

/* Whether there is reason to think that code of the user's runs without probes. */
extern HIDDEN bool has_uninstrumented_code;
/* Whether any check may have chosen a clean copy, which keeps no sentences either. */
extern HIDDEN bool has_clean_code;
/* Changes whenever what was learnt about an address may have become untrue. */
extern HIDDEN uint32_t code_epoch;

bool code_has_module(uint32_t id);
void code_add_module(uint32_t id, struct module_code module);
void code_remove_module(uint32_t id);
/* Empty if the tables do not say. */
struct span_of_memory code_function_at(uintptr_t instruction);

enum { KNOWN_CODE_BITS = 12 };

/* Threads may write one entry at once, so the key is kept mixed with the facts. */
extern HIDDEN struct known_code {
  uint64_t check, facts;
} known_code[1 << KNOWN_CODE_BITS];

union packed_facts {
  struct code_facts facts;
  uint64_t bits;
};

struct code_facts code_learn(uintptr_t instruction);
void code_remember(uintptr_t instruction, struct code_facts facts);

static FAST_PATH struct code_facts code_at(uintptr_t instruction) {
  struct known_code *known = &known_code[hash_index(instruction, KNOWN_CODE_BITS)];
  union packed_facts packed = {.bits = PEEK(known->facts)};
  if (LIKELY((PEEK(known->check) ^ hash_word(packed.bits)) == instruction)) return packed.facts;
  return code_learn(instruction);
}

#endif
