/* Decodes with Zydis, and reads frame addresses from `.eh_frame`. */
#include "nvmodel/plain/machine_code.h"

#include <Zydis/Zydis.h>

struct machine_code {
  const struct elf_file *file;
  GBytes *text;
  uint64_t text_address;
  ZydisDecoder decoder;
  Dwarf_Debug dwarf;
  Dwarf_Cie *common_entries;
  Dwarf_Fde *frames;
  Dwarf_Signed common_count, frame_count;
};

static uint64_t address_of_text(const struct elf_file *file) {
  size_t names = 0;
  GElf_Ehdr identity;
  if (!gelf_getehdr(file->elf, &identity) || identity.e_machine != EM_X86_64) return 0;
  elf_getshdrstrndx(file->elf, &names);
  for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) &&
        g_strcmp0(elf_strptr(file->elf, names, header.sh_name), ".text") == 0)
      return header.sh_addr;
  }
  return 0;
}

struct machine_code *machine_code_new(const struct elf_file *file) {
  struct machine_code *code = g_new0(struct machine_code, 1);
  code->file = file;
  code->text = elf_file_section(file, ".text");
  code->text_address = address_of_text(file);
  ZydisDecoderInit(&code->decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  code->dwarf = dwarf_of_file(file);
  if (code->dwarf && dwarf_get_fde_list_eh(code->dwarf, &code->common_entries, &code->common_count,
                                           &code->frames, &code->frame_count, NULL) != DW_DLV_OK)
    code->frames = NULL;
  return code;
}

void machine_code_free(struct machine_code *code) {
  if (!code) return;
  if (code->frames)
    dwarf_fde_cie_list_dealloc(code->dwarf, code->common_entries, code->common_count, code->frames,
                               code->frame_count);
  if (code->dwarf) dwarf_finish(code->dwarf, NULL);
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
      ZYAN_FAILED(ZydisDecoderDecodeFull(&code->decoder, bytes + at, size - at, &decoded, operands)))
    return (struct instruction){.operation = OPERATION_STOP, .next = address + 1};
  uint64_t next = address + decoded.length;
  struct instruction found = {operation_of(&decoded), operand_of(&operands[0], next),
                              operand_of(&operands[1], next), 0, next, 0};
  ZydisCalcAbsoluteAddress(&decoded, &operands[0], address, &found.target);
  for (unsigned i = 0; i < decoded.operand_count; i++)
    if (operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER &&
        operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE &&
        number_of(operands[i].reg.value) != NO_REGISTER)
      found.written |= UINT64_C(1) << number_of(operands[i].reg.value);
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

/* Returns `struct instruction`: the calls in the function that holds the address. */
static GArray *calls_around(const struct machine_code *code, uint64_t address) {
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(struct instruction));
  Dwarf_Fde entry;
  Dwarf_Addr at, last;
  if (!code->frames ||
      dwarf_get_fde_at_pc(code->frames, address, &entry, &at, &last, NULL) != DW_DLV_OK)
    return calls;
  while (at <= last) {
    struct instruction instruction = machine_code_at(code, at);
    if (instruction.operation == OPERATION_CALL) g_array_append_val(calls, instruction);
    at = instruction.next;
  }
  return calls;
}

static struct debug_frame frame_at(struct debug_info *info, uint64_t return_address) {
  g_autoptr(GArray) frames = debug_info_frames(info, return_address - 1);
  debug_info_touch(info);
  return frames->len ? g_array_index(frames, struct debug_frame, 0) : (struct debug_frame){0};
}

/* The optimiser moves and copies blocks, but their discriminators keep the order of the source. */
int machine_code_rank_of_call(const struct call *call, int count) {
  g_autoptr(GArray) calls = calls_around(call_code(call), call->address - 1);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  uint64_t target = 0;
  int rank = 0;
  FOR_EACH(struct instruction, other, calls) {
    if (other->next == call->address) target = other->target;
  }
  FOR_EACH(struct instruction, other, calls) {
    if (other->target != target) continue;
    struct debug_frame frame = frame_at(call->binary->info, other->next);
    if (frame.entry == call->frame.entry && frame.line == call->frame.line &&
        frame.column == call->frame.column &&
        g_hash_table_add(seen, GUINT_TO_POINTER(frame.discriminator)))
      rank += frame.discriminator < call->frame.discriminator;
  }
  return (int)g_hash_table_size(seen) == count ? rank : -1;
}
