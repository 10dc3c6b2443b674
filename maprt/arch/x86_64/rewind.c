// Recovers past values of registers: by undoing what later instructions did to them, or else by
// replaying the earlier instructions that computed them.
#include "maprt/arch/x86_64/rewind.h"

#include "maprt/arch/peek.h"

typedef struct {
  const History *history;
  const ucontext_t *context;
} Past;

// A rough value lacks a lost term. If that was an index, the rest still points into the array.
typedef enum { LOST, ROUGH, EXACT } Certainty;

typedef struct {
  uint64_t bits;
  Certainty certainty;
} Value;

static const Value lost = {0, LOST};

static Value exactly(uint64_t bits) { return (Value){bits, EXACT}; }

static Value add(Value a, Value b) {
  return (Value){a.bits + b.bits, a.certainty == b.certainty ? a.certainty : ROUGH};
}

static Value saved_general(const ucontext_t *context, Register name) {
  static const uint8_t slots[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                  REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                  REG_R12, REG_R13, REG_R14, REG_R15};
  return exactly(context->uc_mcontext.gregs[slots[name]]);
}

static bool writes(const Instruction *instruction, Register name) {
  return instruction->written >> name & 1;
}

static bool is_unchanged_since(const Past *past, int step, Register name) {
  for (; step > 0; step--)
    if (writes(&past->history->steps[step], name)) return false;
  return true;
}

// One lane stands for all: a gather's lanes point into one array.
static Value first_lane(const Past *past, int step, const Sum *sum) {
  const struct _libc_fpstate *vectors = past->context->uc_mcontext.fpregs;
  int number = sum->index - FIRST_VECTOR;
  if (!vectors || number >= 16 || !is_unchanged_since(past, step, sum->index)) return lost;
  const uint32_t *lanes = vectors->_xmm[number].element;
  if (sum->lane_bytes == 4) return exactly((int64_t)(int32_t)lanes[0]);
  return exactly(lanes[0] | (uint64_t)lanes[1] << 32);
}

static Value narrow(Value value, const Instruction *instruction) {
  if (instruction->result_bytes == 8) return value;
  if (value.certainty != EXACT) return lost;
  if (instruction->sign_extends) return exactly((int64_t)(int32_t)value.bits);
  return exactly(value.bits & ((UINT64_C(1) << 8 * instruction->result_bytes) - 1));
}

// What the step added to its result, if that is a constant or a register that is still intact.
static Value increment(const Past *past, int step) {
  const Instruction *instruction = &past->history->steps[step];
  const Sum *sum = &instruction->sum;
  bool subtracts = instruction->formula == FORMULA_SUBTRACT;
  if (!subtracts && (instruction->formula != FORMULA_SUM || sum->base != instruction->result))
    return lost;
  uint64_t amount = sum->offset;
  Register term = (Register)(subtracts ? sum->base : sum->index);
  if (term != NO_REGISTER) {
    if (!is_unchanged_since(past, step, term)) return lost;
    amount += saved_general(past->context, term).bits * (subtracts ? 1 : sum->scale);
  }
  return exactly(subtracts ? -amount : amount);
}

// The register's value before `step`, from its value now.
static Value undo(const Past *past, int step, Register name) {
  Value value = saved_general(past->context, name);
  for (int later = 1; later <= step; later++) {
    const Instruction *instruction = &past->history->steps[later];
    if (!writes(instruction, name)) continue;
    Value amount = instruction->result == name ? increment(past, later) : lost;
    if (amount.certainty == LOST) return lost;
    value = narrow(exactly(value.bits - amount.bits), instruction);
  }
  return value;
}

// The recursion is shallow: each round moves to an earlier step of the history.
static Value value_before(const Past *past, int step, Register name);

static Value index_term(const Past *past, int step, const Sum *sum) {
  Value index =
      sum->lane_bytes ? first_lane(past, step, sum) : value_before(past, step, sum->index);
  return (Value){index.bits * sum->scale, index.certainty};
}

static Value register_terms(const Past *past, int step, const Sum *sum) {
  if (sum->index == NO_REGISTER)
    return sum->base == NO_REGISTER ? exactly(0) : value_before(past, step, sum->base);
  Value index = index_term(past, step, sum);
  if (sum->base == NO_REGISTER) return add(index, exactly(0));
  Value base = value_before(past, step, sum->base);
  // A scaled index is no pointer, so without its base it says nothing.
  return base.certainty == LOST && sum->scale > 1 ? lost : add(base, index);
}

static Value evaluate(const Past *past, int step, const Sum *sum) {
  Value value = register_terms(past, step, sum);
  if (value.certainty == LOST) return lost;
  // A small negative offset, as in a[i - 1], would lead out of the array without its index.
  if (value.certainty == EXACT || sum->offset > 0) value.bits += sum->offset;
  if (sum->thread_local) value.bits += (uintptr_t)__builtin_thread_pointer();
  return value;
}

static Value load_again(const Past *past, int step) {
  const Instruction *instruction = &past->history->steps[step];
  if (instruction->role != ROLE_LOAD) return lost;
  Value address = evaluate(past, step, &instruction->memory);
  uint64_t bits = 0;
  if (address.certainty == LOST || !peek_memory(&bits, address.bits, instruction->result_bytes))
    return lost;
  return (Value){bits, address.certainty};
}

static Value replay(const Past *past, int step) {
  const Instruction *instruction = &past->history->steps[step];
  switch (instruction->formula) {
  case FORMULA_SUM: return evaluate(past, step, &instruction->sum);
  case FORMULA_LOAD: return load_again(past, step);
  case FORMULA_ADD_LOAD:
    return add(value_before(past, step, instruction->result), load_again(past, step));
  default: return lost;
  }
}

static Value value_before(const Past *past, int step, Register name) {
  Value value = undo(past, step, name);
  if (value.certainty != LOST) return value;
  for (int earlier = step + 1; earlier < past->history->count; earlier++) {
    const Instruction *instruction = &past->history->steps[earlier];
    if (!writes(instruction, name)) continue;
    return instruction->result == name ? narrow(replay(past, earlier), instruction) : lost;
  }
  return lost;
}

// `p = p->next` destroys the only copy of p, but the next node is usually of the same array.
static Value next_node(const Past *past, int step) {
  const Instruction *load = &past->history->steps[step];
  if (load->formula != FORMULA_LOAD || load->result_bytes != 8) return lost;
  if (load->result != load->memory.base) return lost;
  return undo(past, step - 1, load->result);
}

bool stall_rewind(const History *history, int step, const ucontext_t *context, uintptr_t *address) {
  Past past = {history, context};
  Value value = evaluate(&past, step, &history->steps[step].memory);
  if (value.certainty == LOST) value = next_node(&past, step);
  *address = value.bits;
  return value.certainty != LOST && value.bits >= SYSTEM_PAGE;
}
