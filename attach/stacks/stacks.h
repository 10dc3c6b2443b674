/* A thread's stack at one moment, unwound with all the registers that its variables may be in. */
#ifndef PARLANCE_ATTACH_STACKS_STACKS_H
#define PARLANCE_ATTACH_STACKS_STACKS_H

#include "attach/target/binaries.h"
#include "nvmodel/modules/place.h"

/* What is known of one instruction. */
struct code {
  uint64_t address;
  struct binary *binary; /* NULL if it is in none */
  uint64_t function;     /* where that begins; zero if unknown */
  bool is_users, can_unwind;
  struct unwinding unwinding;
  GArray *frames;
  GArray *roots; /* for whoever reads the variables there */
};

struct stack_frame {
  struct code *code; /* for a caller, its call */
  uint64_t base;     /* the canonical frame address */
  uint64_t registers[REGISTERS];
  uint64_t known; /* a bit for each of those */
};

struct stack {
  GArray *frames; /* innermost first; there is at least one */
  uint64_t begin, size;
  char *copy;      /* of those bytes */
  GArray *holders; /* for whoever reads its variables */
};

/* `copy` has the bytes from the stack pointer up. Further out the stack is read as it is now. */
struct stack *stack_new(const ucontext_t *machine, const char *copy, size_t size);
struct stack *stack_keep(struct stack *stack);
/* NULL is no stack. */
void stack_release(struct stack *stack);
/* Makes `*place` keep this one in place of the one that it has. */
void stack_replace(struct stack **place, struct stack *stack);
typedef struct stack Stack;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stack, stack_release)

static inline struct stack_frame *stack_frame_at(const struct stack *stack, unsigned depth) {
  return &g_array_index(stack->frames, struct stack_frame, depth);
}

/* From the copy, or else from the process. Zero if it cannot be read. */
uint64_t stack_word(const struct stack *stack, uint64_t address);
bool stack_covers(const struct stack *stack, uint64_t address);

/* Empty if there is none. */
const char *code_symbol(const struct code *code);
/* Returns `struct debug_frame`, innermost first. NULL unless it is the user's code. */
const GArray *code_frames(struct code *code);
/* The user's function that one of those stands for, or NULL. */
const struct noun *code_function(const struct code *code, const struct debug_frame *frame);

#endif
