/* Lends a thread a signal stack for as long as the program gives it none. */
#include "maprt/sampling/signal_stack.h"

/* The kernel's frame takes 3.5 KiB with AVX-512, which is more than MINSIGSTKSZ. */
enum { SMALLEST_USABLE_STACK = 6 << 10 };

typedef char stack_memory[sizeof((struct thread_memory *)0)->signal_stack];
THREAD_STATE(stack_memory, signal_stack)

extern void __asan_init(void) __attribute__((weak, visibility("default")));

static _Thread_local uintptr_t program_stack;

static stack_t exchange(const stack_t *stack) {
  stack_t old = {0};
  system_call(SYS_sigaltstack, (long)stack, (long)&old, 0, 0);
  return old;
}

static void lend(struct thread *thread) {
  program_stack = 0;
  sampler_of(thread)->displaced_stack =
      exchange(&(stack_t){.ss_sp = signal_stack_of(thread), .ss_size = sizeof(stack_memory)});
}

/* One in a function's frame stays in force after the function has returned. */
static bool is_usable(const struct thread *thread, stack_t stack) {
  bool is_in_frame = (uintptr_t)stack.ss_sp - thread->stack_begin < thread->stack_size;
  return stack.ss_size >= SMALLEST_USABLE_STACK &&
         !(is_in_frame && stack.ss_size <= sizeof(stack_memory));
}

void signal_stack_add(struct thread *thread) {
  /* AddressSanitizer unmaps whichever signal stack a thread ends with. */
  if (__asan_init) return;
  stack_t stack = exchange(NULL);
  program_stack = (uintptr_t)stack.ss_sp;
  if (!is_usable(thread, stack)) lend(thread);
}

void *signal_stack_call(struct thread *thread, void *(*routine)(void *), void *argument) {
  char *stack = (char *)signal_stack_of(thread);
  return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack < sizeof(stack_memory)
             ? routine(argument)
             : call_on_stack(argument, routine, stack + sizeof(stack_memory));
}

void signal_stack_freeing(const void *begin, size_t size) {
  struct thread *thread = local.thread;
  if (program_stack && program_stack - (uintptr_t)begin < size && thread &&
      sampler_of(thread)->has_timer)
    lend(thread);
}

void signal_stack_remove(struct thread *thread) {
  if (exchange(NULL).ss_sp == signal_stack_of(thread)) exchange(&(stack_t){.ss_flags = SS_DISABLE});
}

void signal_stack_hide(const struct thread *thread, stack_t *stack) {
  if (stack->ss_sp == signal_stack_of(thread)) *stack = sampler_of(thread)->displaced_stack;
}
