// Walks machine code backwards from a program counter, and around the loop that holds it.
#include "maprt/arch/x86_64/history.h"

#include "maprt/arch/peek.h"
#include "maprt/arch/x86_64/history_cache.h"
#include "maprt/primitives/numbers.h"

// Decoding from a wrong start falls into step within a few instructions, so BEHIND leaves room for
// that before the oldest step. AHEAD is how far off a loop's closing branch is still found.
enum { BEHIND = 112, AHEAD = 176, WINDOW = BEHIND + AHEAD, NOWHERE = -1 };

// One of this many bytes of code starts an instruction.
enum { LONGEST_INSTRUCTION = 15 };

// A copy of the code around the program counter. Positions count from `origin`.
typedef struct {
  uintptr_t origin;
  int begin, end; // the readable part
  uint8_t bytes[WINDOW];
  uint8_t previous_length[WINDOW + 1]; // of the instruction that ends here, or 0
  bool is_jump[WINDOW];                // the instruction that starts here, if it was summarised
  uint64_t deciding_flags;
} Code;

static bool copy_part(Code *code, int begin, int end) {
  return peek_memory(code->bytes + begin, code->origin + begin, end - begin);
}

// The pages before and after that of the program counter may be unreadable.
static bool copy_code(Code *code, uintptr_t pc) {
  int page = BEHIND - (int)(pc % SYSTEM_PAGE);
  code->origin = pc - BEHIND;
  code->begin = page > 0 ? page : 0;
  code->end = page + SYSTEM_PAGE < WINDOW ? page + SYSTEM_PAGE : WINDOW;
  if (!copy_part(code, code->begin, code->end)) return false;
  if (copy_part(code, 0, code->begin)) code->begin = 0;
  if (copy_part(code, code->end, WINDOW)) code->end = WINDOW;
  return true;
}

static bool decode_at(const Code *code, int at, Instruction *instruction) {
  return stall_decode(code->bytes + at, code->end - at, code->origin + at, instruction);
}

static Summary summary_at(const Code *code, int at) {
  return stall_summary(code->bytes + at, code->end - at);
}

// The length of the instruction that starts here, or 0 if there is none that ends by `end`.
static int measure(Code *code, int at, int end) {
  Summary summary = stall_summary(code->bytes + at, end - at);
  code->is_jump[at] = summary.length && summary.condition != NEVER;
  return summary.length;
}

// Decodes on from each of the first `seeds` bytes. Of the instructions that end at one place, the
// one that the most starts lead to is taken for the real one.
static void find_boundaries(Code *code, int seeds) {
  uint8_t starts[BEHIND + 1] = {0};
  uint8_t most[BEHIND + 1] = {0};
  for (int at = code->begin; at < BEHIND; at++) {
    uint8_t votes = starts[at] + (at < code->begin + seeds);
    int length = votes ? measure(code, at, BEHIND) : 0;
    if (length == 0) continue;
    starts[at + length] += votes;
    if (votes <= most[at + length]) continue;
    most[at + length] = votes;
    code->previous_length[at + length] = (uint8_t)length;
  }
}

// Control went from the instruction that ends at `from` to the one at `to`.
typedef struct {
  int from, to;
} Jump;

static const Jump no_jump = {NOWHERE, NOWHERE};

static bool decode_before(const Code *code, int end, Instruction *instruction) {
  int length = code->previous_length[end];
  return length && decode_at(code, end - length, instruction);
}

// Marks the boundaries after the program counter, and returns the last.
static int read_ahead(Code *code) {
  int at = BEHIND;
  for (int length; at < code->end && (length = measure(code, at, code->end));) {
    at += length;
    code->previous_length[at] = (uint8_t)length;
  }
  return at;
}

static bool follows_load(const Code *code, int at) {
  Instruction previous;
  return decode_before(code, at, &previous) && previous.role == ROLE_LOAD;
}

// Finds the jump most likely to have led here. A comparison with memory retires together with the
// branch after it, so its samples land on the branch's target, with the flags still as it set them.
// Failing that, the innermost loop closes with the nearest jump back over the program counter.
static Jump find_jump(Code *code, int last, uint64_t flags) {
  Jump loop = no_jump;
  for (int end = last; code->previous_length[end]; end -= code->previous_length[end]) {
    int at = end - code->previous_length[end];
    if (!code->is_jump[at]) continue;
    Summary summary = summary_at(code, at);
    int64_t target = end + summary.distance;
    if (summary.condition == NEVER || target < 0 || target > BEHIND) continue;
    if (target == BEHIND) {
      code->deciding_flags |= stall_flags_tested(summary.condition);
      if (!stall_condition_holds(summary.condition, flags)) continue;
      if (summary.condition != ALWAYS && follows_load(code, at)) return (Jump){end, BEHIND};
    }
    if (end > BEHIND) loop = (Jump){end, (int)target};
  }
  return loop;
}

static void walk_back(const Code *code, Jump jump, History *history) {
  for (int at = BEHIND; history->count < HISTORY_STEPS; history->count++) {
    bool jumped = at == jump.to;
    if (jumped) at = jump.from;
    Instruction *step = &history->steps[history->count];
    if (!decode_before(code, at, step) || step->role == ROLE_LEAVE) return;
    if (step->role == ROLE_JUMP && !jumped) return;
    at -= step->length;
  }
}

static uint64_t hash_of(const Code *code) {
  typedef uint64_t Word __attribute__((may_alias, aligned(1)));
  uint64_t hash = 0;
  for (size_t at = 0; at < WINDOW; at += sizeof(Word)) {
    hash = hash_word(hash ^ *(const Word *)(code->bytes + at));
    hash ^= hash >> 32;
  }
  return hash;
}

bool stall_follow_history(uintptr_t pc, uint64_t flags, History *history) {
  Code code = {0};
  if (!copy_code(&code, pc)) return false;
  HistoryKey key = {pc, hash_of(&code), flags};
  if (stall_recall_history(key, history)) return true;
  if (!decode_at(&code, BEHIND, &history->steps[0])) return false;
  history->count = 1;
  find_boundaries(&code, LONGEST_INSTRUCTION);
  if (!code.previous_length[BEHIND]) find_boundaries(&code, BEHIND); // there is data in between
  int last = read_ahead(&code);
  walk_back(&code, find_jump(&code, last, flags), history);
  stall_remember_history(key, code.deciding_flags, history);
  return true;
}
