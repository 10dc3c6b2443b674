/* Applies frame rules, and picks the user's calls from the frames that they lead to. */
#include "maprt/unwind/walk.h"

enum { MAX_FRAMES = 96 };

static FAST_PATH bool read_stack(struct span_of_memory stack, uintptr_t address, uintptr_t *value) {
  if (address < stack.begin || address > stack.end - sizeof *value || address % sizeof *value)
    return false;
  *value = *(const uintptr_t *)address;
  return true;
}

static FAST_PATH bool step_out(struct frame *frame, struct code_facts code,
                               struct span_of_memory stack) {
  uintptr_t base = code.base == BASE_STACK_POINTER ? frame->stack_pointer : frame->frame_pointer;
  base += (uintptr_t)code.base_offset;
  if (code.base == BASE_UNKNOWN || (code.base == BASE_SAVED && !read_stack(stack, base, &base)))
    return false;
  if (base <= frame->stack_pointer ||
      !read_stack(stack, base + RETURN_ADDRESS_OFFSET, &frame->instruction))
    return false;
  frame->stack_pointer = base;
  if (code.pointer == POINTER_KEPT) return true;
  uintptr_t saved = code.pointer == POINTER_NEAR_BASE ? base + (uintptr_t)code.pointer_offset
                                                      : frame->frame_pointer;
  if (code.pointer == POINTER_LOST || !read_stack(stack, saved, &frame->frame_pointer))
    frame->frame_pointer = 0;
  return true;
}

/* A coroutine's stack, or a signal handler's, has no known bounds. */
static bool is_on_own_stack(const struct thread *thread, uintptr_t pointer) {
  return pointer - thread->stack_begin < thread->stack_size;
}

void walk_stack(const struct thread *thread, struct frame frame, unsigned most_calls,
                struct walk *walk, struct cached_walk *cached) {
  struct span_of_memory stack = {frame.stack_pointer - RED_ZONE,
                                 thread->stack_begin + thread->stack_size};
  struct code_facts code = code_at(frame.instruction);
  bool is_in_users_code = code.owner >= CODE_UNINSTRUMENTED;
  walk->count = 0;
  walk->first_owner = CODE_LIBRARY;
  walk->is_whole = false;
  if (stack.begin < thread->stack_begin) stack.begin = thread->stack_begin;
  if (code.owner == CODE_PROBED || !is_on_own_stack(thread, frame.stack_pointer)) return;
  for (unsigned left = cached ? CACHED_STEPS : MAX_FRAMES; step_out(&frame, code, stack);) {
    if (cached) {
      cached->steps[cached->count].place =
          (const uintptr_t *)(frame.stack_pointer + RETURN_ADDRESS_OFFSET);
      cached->steps[cached->count++].address = frame.instruction;
    }
    code = code_at(frame.instruction - 1);
    if (code.owner == CODE_PROBED || (code.owner == CODE_RUNTIME && is_in_users_code)) return;
    if (code.owner >= CODE_UNINSTRUMENTED && code.base != BASE_UNKNOWN) {
      if (!walk->count) walk->first_owner = code.owner;
      walk->calls[walk->count++] = frame.instruction;
      is_in_users_code = true;
    }
    if (walk->count == most_calls || --left == 0) return;
  }
  walk->is_whole = true;
}
