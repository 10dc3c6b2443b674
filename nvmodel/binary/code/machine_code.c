/* Decodes with Zydis, and reads frame addresses from `.eh_frame`. */
#include "nvmodel/binary/code/machine_code.h"

#include "nvmodel/binary/dwarf/libdwarf_object.h"
#include "nvmodel/containers/by_address.h"

#include <Zydis/Zydis.h>

/* The large code model has sections of its own, and so may any function. */
struct code_section {
  uint64_t address;
  GBytes *content;
};

struct machine_code {
  GArray *sections;
  GHashTable *offset_table;
  ZydisDecoder decoder;
  GBytes *frame_section;
  struct libdwarf_object *object;
  Dwarf_Cie *common_entries;
  Dwarf_Fde *frames;
  Dwarf_Signed common_count, frame_count;
};

static void read_frames(struct machine_code *code, GBytes *content, uint64_t address) {
  code->frame_section = content;
  code->object =
      libdwarf_object_new(&(struct object_section){".eh_frame", cursor_at(content, 0), address}, 1);
  if (code->object &&
      dwarf_get_fde_list_eh(code->object->dwarf, &code->common_entries, &code->common_count,
                            &code->frames, &code->frame_count, NULL) != DW_DLV_OK)
    code->frames = NULL;
}

static void clear_section(void *element) {
  g_bytes_unref(((struct code_section *)element)->content);
}

struct machine_code *machine_code_new(const struct elf_file *file) {
  struct machine_code *code = g_new0(struct machine_code, 1);
  GElf_Ehdr identity;
  bool is_x86 = gelf_getehdr(file->elf, &identity) && identity.e_machine == EM_X86_64;
  code->sections = g_array_new(FALSE, FALSE, sizeof(struct code_section));
  g_array_set_clear_func(code->sections, clear_section);
  code->offset_table = offset_table_read(file);
  ZydisDecoderInit(&code->decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  for (struct elf_section section = {0}; is_x86 && elf_file_next_section(file, &section);) {
    uint64_t address = section.header.sh_addr;
    if (section.header.sh_flags & SHF_EXECINSTR)
      g_array_append_val(code->sections,
                         ((struct code_section){address, elf_section_content(file, &section)}));
    if (g_str_equal(section.name, ".eh_frame") && !code->frame_section)
      read_frames(code, elf_section_content(file, &section), address);
  }
  g_array_sort(code->sections, compare_addresses);
  return code;
}

void machine_code_free(struct machine_code *code) {
  if (!code) return;
  if (code->frames)
    dwarf_fde_cie_list_dealloc(code->object->dwarf, code->common_entries, code->common_count,
                               code->frames, code->frame_count);
  libdwarf_object_free(code->object);
  g_bytes_unref(code->frame_section);
  g_hash_table_unref(code->offset_table);
  g_array_unref(code->sections);
  g_free(code);
}

/* Up to the end of its section. */
static struct cursor code_from(const struct machine_code *code, uint64_t address) {
  size_t count = count_at_or_below(code->sections, address);
  if (!count) return (struct cursor){0};
  struct code_section *section = &g_array_index(code->sections, struct code_section, count - 1);
  return cursor_at(section->content, address - section->address);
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
    if (mnemonic == ZYDIS_MNEMONIC_ADD && found->from.is_memory) found->operation = OPERATION_ADD;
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
  struct cursor rest = code_from(code, address);
  if (!cursor_has_more(&rest) ||
      ZYAN_FAILED(ZydisDecoderDecodeFull(&code->decoder, rest.bytes + rest.at, rest.end - rest.at,
                                         &decoded, operands)))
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

bool machine_code_function(const struct machine_code *code, uint64_t address, uint64_t *first,
                           uint64_t *last) {
  Dwarf_Fde entry;
  Dwarf_Addr low, high;
  if (!code->frames ||
      dwarf_get_fde_at_pc(code->frames, address, &entry, &low, &high, NULL) != DW_DLV_OK)
    return false;
  *first = low;
  *last = high;
  struct cursor rest = code_from(code, low);
  return high - low < rest.end - rest.at;
}

struct offset_entry machine_code_offset_entry(const struct machine_code *code, uint64_t address) {
  const struct offset_entry *entry =
      g_hash_table_lookup(code->offset_table, GSIZE_TO_POINTER(address));
  return entry ? *entry : (struct offset_entry){0};
}
