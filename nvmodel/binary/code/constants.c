/* Propagates constants through a function's blocks until nothing changes. Copies of other values
 * are followed only up to the next call or block. */
#include "nvmodel/binary/code/constants.h"

#include "nvmodel/containers/for_each.h"
#include "nvmodel/containers/maps.h"

#include <stddef.h>
#include <string.h>

/* The rest of the cells are left for those who go on from a call. */
enum { MAX_CONSTANT_CELLS = MAX_CELLS / 2 };

struct block {
  uint64_t address;
  struct registers registers;
  bool is_reached, is_queued;
  bool is_settled;
};

struct analysis {
  struct constants *constants;
  GHashTable *blocks;
  GQueue queue;
  struct block switches; /* what holds at the jumps whose targets are not known */
};

struct constants *constants_new(const struct machine_code *code) {
  struct constants *constants = g_new(struct constants, 1);
  *constants = (struct constants){code, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                                  map_of_structs()};
  return constants;
}

void constants_free(struct constants *constants) {
  if (!constants) return;
  g_hash_table_unref(constants->functions);
  g_hash_table_unref(constants->targets);
  g_hash_table_unref(constants->returns);
  g_free(constants);
}

static void drop_cell(struct registers *registers, unsigned index) {
  registers->cells[index] = registers->cells[--registers->cell_count];
}

/* Where the stack pointer is aligned, or moved by a variable, its cells begin anew. */
static void keep_constants(struct registers *registers) {
  bool has_moved = !value_is_on_stack(registers->values[processor.stack_pointer]);
  for (int i = 0; i < REGISTERS; i++)
    if (!value_is_constant(registers->values[i]) && !value_is_on_stack(registers->values[i]))
      registers->values[i] = (struct value){.origin = ORIGIN_UNKNOWN};
  if (has_moved)
    registers->values[processor.stack_pointer] = (struct value){.origin = ORIGIN_MOVED_STACK};
  for (unsigned i = registers->cell_count; i-- > 0;) {
    const struct memory_cell *cell = &registers->cells[i];
    if (!value_is_on_stack(cell->address) || !value_is_constant(cell->content) ||
        (has_moved && cell->address.origin == ORIGIN_MOVED_STACK))
      drop_cell(registers, i);
  }
  registers->cell_count = MIN(registers->cell_count, MAX_CONSTANT_CELLS);
  registers->origins = ORIGIN_UNKNOWN;
}

/* Keeps what both know, and says whether anything was lost. */
static bool intersect(struct registers *known, const struct registers *other) {
  unsigned cell_count = known->cell_count;
  bool has_lost = false;
  for (int i = 0; i < REGISTERS; i++) {
    if (values_are_equal(known->values[i], other->values[i])) continue;
    has_lost |= known->values[i].origin != ORIGIN_UNKNOWN;
    known->values[i] = (struct value){.origin = ORIGIN_UNKNOWN};
  }
  for (unsigned i = cell_count; i-- > 0;) {
    const struct value *content = registers_cell(other, known->cells[i].address);
    if (!content || !values_are_equal(*content, known->cells[i].content)) drop_cell(known, i);
  }
  return has_lost || known->cell_count < cell_count;
}

static bool reach(struct block *block, const struct registers *registers) {
  struct registers kept = *registers;
  keep_constants(&kept);
  if (block->is_reached) return !block->is_settled && intersect(&block->registers, &kept);
  block->registers = kept;
  return block->is_reached = true;
}

/* False if no block starts there. */
static bool arrive(struct analysis *analysis, uint64_t address, const struct registers *registers) {
  struct block *block = g_hash_table_lookup(analysis->blocks, GSIZE_TO_POINTER(address));
  if (block && reach(block, registers) && !block->is_queued) {
    block->is_queued = true;
    g_queue_push_tail(&analysis->queue, block);
  }
  return block;
}

/* A jump with the frame gone is a tail call. */
static bool is_leaving(const struct registers *registers) {
  return values_are_equal(registers->values[processor.stack_pointer],
                          (struct value){.origin = ORIGIN_STACK});
}

static size_t used_size(const struct registers *registers) {
  return offsetof(struct registers, cells) + registers->cell_count * sizeof *registers->cells;
}

/* The callee may have changed what is not on the stack. */
static void note_return(struct constants *constants, uint64_t address,
                        struct registers *registers) {
  for (unsigned i = registers->cell_count; i-- > 0;)
    if (!value_is_on_stack(registers->cells[i].address)) drop_cell(registers, i);
  registers->cell_count = MIN(registers->cell_count, MAX_CONSTANT_CELLS);
  g_hash_table_insert(constants->returns, GSIZE_TO_POINTER(address),
                      g_memdup2(registers, used_size(registers)));
}

/* False if control does not go on to the next instruction. */
static bool step(struct analysis *analysis, struct registers *registers, uint64_t address,
                 struct instruction *instruction) {
  struct constants *constants = analysis->constants;
  enum operation operation = instruction->operation;
  if ((operation == OPERATION_CALL || operation == OPERATION_JUMP) && !instruction->target) {
    struct value target = registers_read(registers, &instruction->to);
    instruction->target = value_is_constant(target) ? target.offset : 0;
    g_hash_table_insert(constants->targets, GSIZE_TO_POINTER(address),
                        GSIZE_TO_POINTER(instruction->target));
  }
  registers_step(registers, instruction);
  if (operation == OPERATION_CALL) note_return(constants, instruction->next, registers);
  if (operation == OPERATION_CALL ||
      !value_is_on_stack(registers->values[processor.stack_pointer])) {
    keep_constants(registers);
    registers_tell_apart(registers);
  }
  if (operation == OPERATION_JUMP || operation == OPERATION_BRANCH)
    arrive(analysis, instruction->target, registers);
  if (operation == OPERATION_JUMP && !instruction->target && !is_leaving(registers))
    reach(&analysis->switches, registers);
  return operation <= OPERATION_CALL || operation == OPERATION_BRANCH;
}

static void run_queue(struct analysis *analysis, uint64_t last) {
  for (struct block *block; (block = g_queue_pop_head(&analysis->queue));) {
    struct registers registers = block->registers;
    registers_tell_apart(&registers);
    block->is_queued = false;
    for (uint64_t at = block->address; at <= last;) {
      struct instruction instruction = machine_code_at(analysis->constants->code, at);
      if (!step(analysis, &registers, at, &instruction)) break;
      at = instruction.next;
      if (arrive(analysis, at, &registers)) break;
    }
  }
}

static void add_block(struct analysis *analysis, uint64_t address) {
  if (g_hash_table_contains(analysis->blocks, GSIZE_TO_POINTER(address))) return;
  struct block *block = g_new0(struct block, 1);
  block->address = address;
  g_hash_table_insert(analysis->blocks, GSIZE_TO_POINTER(address), block);
}

static void find_blocks(struct analysis *analysis, uint64_t first, uint64_t last) {
  add_block(analysis, first);
  for (uint64_t at = first; at <= last;) {
    struct instruction instruction = machine_code_at(analysis->constants->code, at);
    at = instruction.next;
    if (instruction.operation <= OPERATION_CALL) continue;
    if (instruction.operation != OPERATION_BRANCH && at <= last) add_block(analysis, at);
    if (instruction.target >= first && instruction.target <= last)
      add_block(analysis, instruction.target);
  }
}

/* The blocks that nothing is seen to lead to are the cases of switches, or else padding, which must
 * not spoil what is known of the block after it. */
static void queue_cases(struct analysis *analysis) {
  FOR_EACH_ENTRY(entry, analysis->blocks) {
    struct block *block = entry.value;
    block->is_settled = block->is_reached;
    arrive(analysis, block->address, &analysis->switches.registers);
  }
}

static void analyse(struct constants *constants, uint64_t address) {
  uint64_t first, last;
  if (!machine_code_function(constants->code, address, &first, &last) ||
      !g_hash_table_add(constants->functions, GSIZE_TO_POINTER(first)))
    return;
  g_autoptr(GHashTable) blocks = map_of_structs();
  struct analysis analysis = {constants, blocks, G_QUEUE_INIT, {0}};
  struct registers registers = registers_unknown(constants->code);
  registers.values[processor.stack_pointer] = (struct value){.origin = ORIGIN_STACK};
  find_blocks(&analysis, first, last);
  arrive(&analysis, first, &registers);
  run_queue(&analysis, last);
  if (analysis.switches.is_reached) queue_cases(&analysis);
  run_queue(&analysis, last);
}

struct instruction constants_instruction(struct constants *constants, uint64_t address) {
  struct instruction found = machine_code_at(constants->code, address);
  if (found.target || (found.operation != OPERATION_CALL && found.operation != OPERATION_JUMP))
    return found;
  analyse(constants, address);
  found.target =
      GPOINTER_TO_SIZE(g_hash_table_lookup(constants->targets, GSIZE_TO_POINTER(address)));
  return found;
}

struct registers constants_after_call(struct constants *constants, uint64_t return_address) {
  struct registers registers = registers_unknown(constants->code);
  analyse(constants, return_address - 1);
  const struct registers *known =
      g_hash_table_lookup(constants->returns, GSIZE_TO_POINTER(return_address));
  if (known) memcpy(&registers, known, used_size(known));
  registers_tell_apart(&registers);
  registers.values[processor.result] = (struct value){.origin = ORIGIN_RESULT};
  return registers;
}
