/* Decodes with Zydis, and reads frame addresses from `.eh_frame`. */
#include "nvmodel/plain/machine_code.h"

#include "nvmodel/binary/libdwarf_object.h"
#include "nvmodel/for_each.h"

#include <Zydis/Zydis.h>

struct machine_code {
  const struct elf_file *file;
  GBytes *text;
  uint64_t text_address;
  ZydisDecoder decoder;
  GBytes *frame_section;
  struct libdwarf_object *object;
  Dwarf_Cie *common_entries;
  Dwarf_Fde *frames;
  Dwarf_Signed common_count, frame_count;
};

static uint64_t address_of(const struct elf_file *file, const char *name) {
  GElf_Ehdr identity;
  if (!gelf_getehdr(file->elf, &identity) || identity.e_machine != EM_X86_64) return 0;
  for (struct elf_section section = {0}; elf_file_next_section(file, &section);)
    if (g_str_equal(section.name, name)) return section.header.sh_addr;
  return 0;
}

struct machine_code *machine_code_new(const struct elf_file *file) {
  struct machine_code *code = g_new0(struct machine_code, 1);
  code->file = file;
  code->text = elf_file_section(file, ".text");
  code->text_address = address_of(file, ".text");
  ZydisDecoderInit(&code->decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  code->frame_section = elf_file_section(file, ".eh_frame");
  struct object_section frames = {".eh_frame", cursor_at(code->frame_section, 0),
                                  address_of(file, ".eh_frame")};
  code->object = libdwarf_object_new(&frames, 1);
  if (code->object &&
      dwarf_get_fde_list_eh(code->object->dwarf, &code->common_entries, &code->common_count,
                            &code->frames, &code->frame_count, NULL) != DW_DLV_OK)
    code->frames = NULL;
  return code;
}

void machine_code_free(struct machine_code *code) {
  if (!code) return;
  if (code->frames)
    dwarf_fde_cie_list_dealloc(code->object->dwarf, code->common_entries, code->common_count,
                               code->frames, code->frame_count);
  libdwarf_object_free(code->object);
  g_bytes_unref(code->frame_section);
  g_bytes_unref(code->text);
  g_free(code);
}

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
    if (!is_constant && (mnemonic == ZYDIS_MNEMONIC_SUB || found->from.is_memory)) return;
    int64_t amount = is_constant ? operands[1].imm.value.s : 0;
    found->from = (struct operand){found->to.base, found->from.base,
                                   mnemonic == ZYDIS_MNEMONIC_ADD ? amount : -amount, true};
    found->operation = OPERATION_ADDRESS;
  }
}

struct instruction machine_code_at(const struct machine_code *code, uint64_t address) {
  ZydisDecodedInstruction decoded;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT] = {0};
  size_t size, at = address - code->text_address;
  const uint8_t *bytes = g_bytes_get_data(code->text, &size);
  if (!code->text_address || at >= size ||
      ZYAN_FAILED(
          ZydisDecoderDecodeFull(&code->decoder, bytes + at, size - at, &decoded, operands)))
    return (struct instruction){.operation = OPERATION_STOP, .next = address + 1};
  uint64_t next = address + decoded.length;
  struct instruction found = {operation_of(&decoded),
                              operand_of(&operands[0], next),
                              operand_of(&operands[1], next),
                              0,
                              next,
                              0};
  ZydisCalcAbsoluteAddress(&decoded, &operands[0], address, &found.target);
  for (unsigned i = 0; i < decoded.operand_count; i++) {
    bool is_written = operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER &&
                      operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
    int number = is_written ? number_of(operands[i].reg.value) : NO_REGISTER;
    if (number >= 0) found.written |= UINT64_C(1) << number;
  }
  take_as_addition(&found, decoded.mnemonic, operands);
  return found;
}

bool machine_code_frame(struct machine_code *code, uint64_t address, struct operand *frame) {
  Dwarf_Fde entry;
  Dwarf_Addr unused;
  Dwarf_Small kind;
  Dwarf_Signed has_offset, base, offset;
  if (!code->frames ||
      dwarf_get_fde_at_pc(code->frames, address, &entry, &unused, &unused, NULL) != DW_DLV_OK ||
      dwarf_get_fde_info_for_cfa_reg3(entry, address, &kind, &has_offset, &base, &offset,
                                      &(Dwarf_Ptr){NULL}, &unused, NULL) != DW_DLV_OK ||
      kind != DW_EXPR_OFFSET || base < 0 || base >= REGISTERS)
    return false;
  *frame = (struct operand){(int)base, NO_REGISTER, offset, true};
  return true;
}

static bool find_function(const struct machine_code *code, uint64_t address, Dwarf_Addr *first,
                          Dwarf_Addr *last) {
  Dwarf_Fde entry;
  return code->frames && address - code->text_address < g_bytes_get_size(code->text) &&
         dwarf_get_fde_at_pc(code->frames, address, &entry, first, last, NULL) == DW_DLV_OK &&
         *last - *first < g_bytes_get_size(code->text);
}

GArray *machine_code_transfers(const struct machine_code *code, uint64_t address, uint64_t target) {
  GArray *found = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  Dwarf_Addr at, last;
  if (!find_function(code, address, &at, &last)) return found;
  while (at <= last) {
    struct instruction instruction = machine_code_at(code, at);
    at = instruction.next;
    if (instruction.operation >= OPERATION_CALL && instruction.target == target)
      g_array_append_val(found, instruction.next);
  }
  return found;
}

/* A direct call has five bytes, and one through the global offset table has six. */
uint64_t machine_code_callee(const struct machine_code *code, uint64_t return_address) {
  for (uint64_t length = 5; length <= 6; length++) {
    struct instruction call = machine_code_at(code, return_address - length);
    if (call.operation == OPERATION_CALL && call.next == return_address) return call.target;
  }
  return 0;
}

uint64_t machine_code_tail_call(const struct machine_code *code, uint64_t return_address,
                                uint64_t inner) {
  Dwarf_Addr first, last;
  uint64_t callee = machine_code_callee(code, return_address);
  if (!find_function(code, inner - 1, &first, &last) || callee == first) return 0;
  g_autoptr(GArray) jumps = machine_code_transfers(code, callee, first);
  uint64_t only = 0;
  FOR_EACH(uint64_t, next, jumps) {
    if (machine_code_callee(code, *next) == first) continue;
    if (only) return 0;
    only = *next;
  }
  return only;
}
