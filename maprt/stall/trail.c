// Walks machine code backwards from a program counter, and around the loop that holds it.
#include "maprt/stall/trail.h"

#include "maprt/stall/peek.h"

// Decoding from a wrong start falls into step within a few instructions, so BEHIND leaves room for
// that before the oldest step. AHEAD is how far off a loop's closing branch is still found.
enum { BEHIND = 112, AHEAD = 240, WINDOW = BEHIND + AHEAD, NOWHERE = -1 };

// A copy of the code around the program counter. Positions count from `origin`.
typedef struct {
  uintptr_t origin;
  int begin, end; // the readable part
  uint8_t bytes[WINDOW];
  uint8_t previous_length[WINDOW + 1]; // of the instruction that ends here, or 0
} Code;

static bool copy_part(Code *code, int begin, int end) {
  return stall_peek(code->bytes + begin, code->origin + begin, end - begin);
}

// The pages before and after that of the program counter may be unreadable.
static bool copy_code(Code *code, uintptr_t pc) {
  int page = BEHIND - (int)(pc % STALL_PAGE_BYTES);
  code->origin = pc - BEHIND;
  code->begin = page > 0 ? page : 0;
  code->end = page + STALL_PAGE_BYTES < WINDOW ? page + STALL_PAGE_BYTES : WINDOW;
  if (!copy_part(code, code->begin, code->end)) return false;
  if (copy_part(code, 0, code->begin)) code->begin = 0;
  if (copy_part(code, code->end, WINDOW)) code->end = WINDOW;
  return true;
}

static bool decode_at(const Code *code, int at, Instruction *instruction) {
  return stall_decode(code->bytes + at, code->end - at, code->origin + at, instruction);
}

// Decodes from every byte before the program counter. Of the instructions that end at one place,
// the one that the most starts lead to is taken for the real one.
static void find_boundaries(Code *code) {
  uint8_t starts[BEHIND + 1] = {0};
  uint8_t most[BEHIND + 1] = {0};
  for (int at = code->begin; at < BEHIND; at++) {
    int length = (int)stall_instruction_length(code->bytes + at, BEHIND - at);
    if (length == 0) continue;
    uint8_t votes = starts[at] + 1;
    starts[at + length] += votes;
    if (votes <= most[at + length]) continue;
    most[at + length] = votes;
    code->previous_length[at + length] = (uint8_t)length;
  }
}

// From the branch's target to just past the branch.
typedef struct {
  int head, end;
} Loop;

// The innermost loop around the program counter closes with the first branch that leads back to it
// or before it.
static Loop find_loop(Code *code) {
  Instruction instruction;
  for (int at = BEHIND; at < code->end && decode_at(code, at, &instruction);) {
    at += instruction.length;
    code->previous_length[at] = instruction.length;
    if (instruction.role != ROLE_BRANCH && instruction.role != ROLE_JUMP) continue;
    if (instruction.target - code->origin <= BEHIND)
      return (Loop){(int)(instruction.target - code->origin), at};
  }
  return (Loop){NOWHERE, NOWHERE};
}

// A loop's head is reached from its closing branch far more often than from above.
static void walk_back(const Code *code, Loop loop, Trail *trail) {
  for (int at = BEHIND; trail->count < TRAIL_STEPS; trail->count++) {
    bool wraps = at == loop.head;
    if (wraps) at = loop.end;
    if (code->previous_length[at] == 0) return;
    at -= code->previous_length[at];
    Instruction *step = &trail->steps[trail->count];
    if (!decode_at(code, at, step) || step->role == ROLE_LEAVE) return;
    if (step->role == ROLE_JUMP && !wraps) return;
  }
}

bool stall_follow_trail(uintptr_t pc, Trail *trail) {
  Code code = {0};
  if (!copy_code(&code, pc) || !decode_at(&code, BEHIND, &trail->steps[0])) return false;
  trail->count = 1;
  find_boundaries(&code);
  walk_back(&code, find_loop(&code), trail);
  return true;
}
