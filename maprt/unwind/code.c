/* Keeps each module's unwind tables, and what they have said of each instruction. */
#include "maprt/unwind/code.h"

#include "maprt/os/images.h"

static struct module_code modules[MAX_MODULES];
static bool is_loaded[MAX_MODULES];
static uint32_t module_count;

bool has_uninstrumented_code, has_clean_code;
uint32_t code_epoch;
struct known_code known_code[1 << KNOWN_CODE_BITS];

bool code_has_module(uint32_t id) { return is_loaded[id]; }

void code_add_module(uint32_t id, struct module_code module) {
  modules[id] = module;
  STORE(is_loaded[id], true);
  if (id >= module_count) STORE(module_count, id + 1);
}

void code_remove_module(uint32_t id) {
  if (!is_loaded[id]) return;
  STORE(is_loaded[id], false);
  for (size_t i = 0; i < sizeof known_code / sizeof *known_code; i++)
    if (PEEK(known_code[i].check)) POKE(known_code[i].check, 0);
  ADD(code_epoch, 1);
}

static const struct module_code *module_at(uintptr_t instruction) {
  for (uint32_t i = 0, count = LOAD(module_count); i < count; i++)
    if (LOAD(is_loaded[i]) && instruction >= modules[i].text.begin &&
        instruction < modules[i].text.end)
      return &modules[i];
  return NULL;
}

struct span_of_memory code_function_at(uintptr_t instruction) {
  const struct module_code *module = module_at(instruction);
  struct span_of_memory function = {0};
  if (module) frame_rule_at(&module->tables, instruction, &function);
  bool is_readable =
      module && function.begin >= module->text.begin && function.end <= module->text.end;
  return is_readable ? function : (struct span_of_memory){0};
}

void code_remember(uintptr_t instruction, struct code_facts facts) {
  struct known_code *known = &known_code[hash_index(instruction, KNOWN_CODE_BITS)];
  union packed_facts packed = {facts};
  POKE(known->facts, packed.bits);
  POKE(known->check, instruction ^ hash_word(packed.bits));
}

struct code_facts code_learn(uintptr_t instruction) {
  const struct module_code *module = module_at(instruction);
  if (!module) return (struct code_facts){0};
  struct span_of_memory function;
  struct frame_rule rule = frame_rule_at(&module->tables, instruction, &function);
  struct code_facts facts = {rule.base_offset, rule.pointer_offset, rule.base, rule.pointer,
                             module->owner};
  code_remember(instruction, facts);
  return facts;
}
