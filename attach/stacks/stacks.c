/* Unwinds by the rules of `.eh_frame`, each of which is looked up once. */
#include "attach/stacks/stacks.h"

#include "attach/arch/processor.h"
#include "attach/target/memory.h"

enum { MOST_FRAMES = 256, MOST_TRIED_FRAMES = 32 };

static void learn(struct code *code) {
  struct module *module = code->binary->module;
  uint64_t bias = code->binary->entry.bias, last;
  code->is_users = code->binary->is_users;
  if (!module->file) return;
  const struct machine_code *tables = module_code(module);
  code->can_unwind = machine_code_unwinding(tables, code->address - bias, &code->unwinding);
  if (machine_code_function(tables, code->address - bias, &code->function, &last))
    code->function += bias;
}

/* One in no binary is not kept, since a library that is not known yet may have it. */
static struct code *code_of(uint64_t address) {
  static GHashTable *known;
  static struct code nowhere;
  if (!known) known = g_hash_table_new(NULL, NULL);
  struct code *code = g_hash_table_lookup(known, GSIZE_TO_POINTER(address));
  struct binary *binary = code ? NULL : binary_at(address);
  if (!binary) return code ? code : &nowhere;
  code = g_memdup2(&(struct code){.address = address, .binary = binary}, sizeof *code);
  learn(code);
  g_hash_table_insert(known, GSIZE_TO_POINTER(address), code);
  return code;
}

const char *code_symbol(const struct code *code) {
  const struct binary *binary = code->binary;
  const char *symbol =
      binary ? module_symbol_at(binary->module, code->address - binary->entry.bias) : NULL;
  return symbol ? symbol : "";
}

const GArray *code_frames(struct code *code) {
  struct debug_info *info = code->is_users ? module_debug_info(code->binary->module) : NULL;
  if (info && !code->frames)
    code->frames = debug_info_frames(info, code->address - code->binary->entry.bias);
  return code->frames;
}

const struct noun *code_function(const struct code *code, const struct debug_frame *frame) {
  struct binary *binary = code->binary;
  void *key = GSIZE_TO_POINTER(frame->entry), *function;
  if (!binary->functions) binary->functions = g_hash_table_new(NULL, NULL);
  if (key && g_hash_table_lookup_extended(binary->functions, key, NULL, &function)) return function;
  const struct noun *scope =
      position_of_frame(binary->module, frame, code->address - binary->entry.bias).scope;
  g_hash_table_insert(binary->functions, key, scope ? (void *)scope->function : NULL);
  return scope ? scope->function : NULL;
}

uint64_t stack_word(const struct stack *stack, uint64_t address) {
  uint64_t word, offset = address - stack->begin;
  if (offset >= stack->size || stack->size - offset < sizeof word) return memory_word(address);
  memcpy(&word, stack->copy + offset, sizeof word);
  return word;
}

bool stack_covers(const struct stack *stack, uint64_t address) {
  uint64_t end = MAX(stack_frame_at(stack, stack->frames->len - 1)->base, stack->begin);
  return address + RED_ZONE >= stack->begin && address < end;
}

static bool find(const struct stack *stack, const struct stack_frame *frame,
                 struct frame_place place, uint64_t *value) {
  if (place.base != FRAME_BASE && (place.base == NO_REGISTER || !(frame->known >> place.base & 1)))
    return false;
  *value = (place.base == FRAME_BASE ? frame->base : frame->registers[place.base]) +
           (uint64_t)place.offset;
  if (place.is_in_memory) *value = stack_word(stack, *value);
  return true;
}

/* Returns whether it has got to the outermost frame, which says that it has no caller. */
static bool unwind_from(struct stack *stack, struct stack_frame frame) {
  while (stack->frames->len < MOST_FRAMES) {
    const struct unwinding *rules = &frame.code->unwinding;
    bool has_base = frame.code->can_unwind && find(stack, &frame, rules->frame, &frame.base);
    g_array_append_val(stack->frames, frame);
    uint64_t return_address;
    if (!has_base || !find(stack, &frame, rules->return_address, &return_address)) return has_base;
    struct stack_frame caller = {.code = code_of(return_address - 1)};
    if (!caller.code->binary) return false;
    for (int number = 0; number < REGISTERS; number++)
      if (find(stack, &frame, rules->registers[number], &caller.registers[number]))
        caller.known |= (uint64_t)1 << number;
    frame = caller;
  }
  return false;
}

/* For code without rules: takes the first word from which they lead to the outermost frame. */
static void search_for_caller(struct stack *stack) {
  struct stack_frame caller = *stack_frame_at(stack, 0);
  caller.known &= processor.saved_over_calls;
  int tries = MOST_TRIED_FRAMES;
  for (uint64_t at = stack->begin; at < stack->begin + stack->size && tries; at += sizeof at) {
    caller.code = code_of(stack_word(stack, at) - 1);
    if (!caller.code->can_unwind) continue;
    caller.registers[processor.stack_pointer] = at + sizeof at;
    if (unwind_from(stack, caller)) return;
    g_array_set_size(stack->frames, 1);
    tries--;
  }
}

struct stack *stack_new(const ucontext_t *machine, const char *copy, size_t size) {
  struct stack *stack = g_rc_box_new0(struct stack);
  struct stack_frame frame = {.code = code_of(frame_of(machine).instruction)};
  frame.known = registers_of_machine(machine, frame.registers);
  *stack = (struct stack){g_array_new(FALSE, FALSE, sizeof frame), frame_of(machine).stack_pointer,
                          size, g_memdup2(copy, size), NULL};
  if (!unwind_from(stack, frame) && stack->frames->len == 1) search_for_caller(stack);
  return stack;
}

struct stack *stack_keep(struct stack *stack) { return g_rc_box_acquire(stack); }

static void clear(void *box) {
  struct stack *stack = box;
  g_array_unref(stack->frames);
  if (stack->holders) g_array_unref(stack->holders);
  g_free(stack->copy);
}

void stack_release(struct stack *stack) {
  if (stack) g_rc_box_release_full(stack, clear);
}

void stack_replace(struct stack **place, struct stack *stack) {
  struct stack *old = *place;
  *place = stack ? stack_keep(stack) : NULL;
  stack_release(old);
}
