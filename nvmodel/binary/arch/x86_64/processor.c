/* x86-64 under the System V ABI. Zydis decodes its instructions. */
#include "nvmodel/binary/arch/processor.h"

#include <Zydis/Zydis.h>
#include <elf.h>

/* DWARF numbers sixteen general registers, the program counter, and sixteen vectors. */
enum { RAX = 0, RSP = 7, FIRST_VECTOR = 17 };

const struct processor processor = {
    .elf_machine = EM_X86_64,
    .stack_pointer = RSP,
    .return_address = 16,
    .result = RAX,
    .saved_over_calls = 0xF0C8, /* rbx, rbp, rsp and r12 to r15 */
    .direct_call = 5,
    .shortest_call = 2,
    .longest_call = 9,
    .relative_relocation = R_X86_64_RELATIVE,
    .symbol_relocation = R_X86_64_GLOB_DAT,
};

static int number_of(ZydisRegister part) {
  static const int general[] = {0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15};
  ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, part);
  if (whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15)
    return general[whole - ZYDIS_REGISTER_RAX];
  if (whole >= ZYDIS_REGISTER_ZMM0 && whole <= ZYDIS_REGISTER_ZMM15)
    return FIRST_VECTOR + (int)(whole - ZYDIS_REGISTER_ZMM0);
  return NO_REGISTER;
}

static struct operand operand_of(const ZydisDecodedOperand *operand, uint64_t next) {
  struct operand found = {NO_REGISTER, NO_REGISTER, 0, false};
  if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER && operand->size >= 64)
    found.base = number_of(operand->reg.value);
  if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || operand->mem.segment == ZYDIS_REGISTER_FS)
    return found;
  uint64_t start = operand->mem.base == ZYDIS_REGISTER_RIP ? next : 0;
  return (struct operand){number_of(operand->mem.base), number_of(operand->mem.index),
                          (int64_t)(start + operand->mem.disp.value), true};
}

static enum operation operation_of(const ZydisDecodedInstruction *decoded) {
  switch (decoded->mnemonic) {
  case ZYDIS_MNEMONIC_MOV:
  case ZYDIS_MNEMONIC_MOVQ:
  case ZYDIS_MNEMONIC_VMOVQ:
  case ZYDIS_MNEMONIC_MOVAPS:
  case ZYDIS_MNEMONIC_MOVUPS: return OPERATION_MOVE;
  case ZYDIS_MNEMONIC_LEA: return OPERATION_ADDRESS;
  case ZYDIS_MNEMONIC_CALL: return OPERATION_CALL;
  case ZYDIS_MNEMONIC_JMP: return OPERATION_JUMP;
  case ZYDIS_MNEMONIC_RET: return OPERATION_RETURN;
  case ZYDIS_MNEMONIC_UD2:
  case ZYDIS_MNEMONIC_INT3: return OPERATION_STOP;
  default:
    return decoded->meta.category == ZYDIS_CATEGORY_COND_BR ? OPERATION_BRANCH : OPERATION_OTHER;
  }
}

/* The stack pointer must keep its meaning over `push`, `pop` and `add`. */
static void take_as_addition(struct instruction *found, ZydisMnemonic mnemonic,
                             const ZydisDecodedOperand *operands) {
  bool is_push = mnemonic == ZYDIS_MNEMONIC_PUSH;
  if (is_push || mnemonic == ZYDIS_MNEMONIC_POP) {
    found->to = (struct operand){RSP, NO_REGISTER, 0, false};
    found->from = (struct operand){RSP, NO_REGISTER, is_push ? -8 : 8, true};
    found->operation = OPERATION_ADDRESS;
  } else if ((mnemonic == ZYDIS_MNEMONIC_ADD || mnemonic == ZYDIS_MNEMONIC_SUB) &&
             !found->to.is_memory && found->to.base != NO_REGISTER) {
    bool is_constant = operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
    if (mnemonic == ZYDIS_MNEMONIC_ADD && found->from.is_memory) found->operation = OPERATION_ADD;
    if (!is_constant && (mnemonic == ZYDIS_MNEMONIC_SUB || found->from.is_memory)) return;
    int64_t amount = is_constant ? operands[1].imm.value.s : 0;
    found->from = (struct operand){found->to.base, found->from.base,
                                   mnemonic == ZYDIS_MNEMONIC_ADD ? amount : -amount, true};
    found->operation = OPERATION_ADDRESS;
  }
}

struct instruction instruction_decode(const uint8_t *bytes, size_t size, uint64_t address) {
  ZydisDecoder decoder;
  ZydisDecodedInstruction decoded;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT] = {0};
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes, size, &decoded, operands)))
    return (struct instruction){.operation = OPERATION_STOP, .next = address + 1};
  uint64_t next = address + decoded.length;
  struct instruction found = {operation_of(&decoded),
                              operand_of(&operands[0], next),
                              operand_of(&operands[1], next),
                              0,
                              next,
                              0};
  if (operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
    ZydisCalcAbsoluteAddress(&decoded, &operands[0], address, &found.target);
  /* Shorter constants are mostly counters, which instructions that are not followed here change. */
  if (found.operation == OPERATION_MOVE && decoded.raw.imm[0].size == 64) {
    found.from = (struct operand){NO_REGISTER, NO_REGISTER, operands[1].imm.value.s, true};
    found.operation = OPERATION_ADDRESS;
  }
  for (unsigned i = 0; i < decoded.operand_count; i++) {
    bool is_written = operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER &&
                      operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
    int number = is_written ? number_of(operands[i].reg.value) : NO_REGISTER;
    if (number >= 0) found.written |= UINT64_C(1) << number;
  }
  take_as_addition(&found, decoded.mnemonic, operands);
  return found;
}

/* The jump may follow an `endbr64`. */
uint64_t stub_decode(const uint8_t *bytes, size_t size, uint64_t address) {
  struct instruction jump = instruction_decode(bytes, size, address);
  size_t length = jump.next - address;
  if (jump.operation == OPERATION_OTHER)
    jump = instruction_decode(bytes + length, size - length, jump.next);
  return jump.operation == OPERATION_JUMP && jump.to.is_memory ? (uint64_t)jump.to.offset : 0;
}
