/* Keeps the sections of code, and reads functions and frame addresses from `.eh_frame`. */
#include "nvmodel/binary/code/machine_code.h"

#include "nvmodel/binary/debug_info/watchdog.h"
#include "nvmodel/binary/dwarf/libdwarf_object.h"
#include "nvmodel/containers/by_address.h"

#include <dwarf.h>

/* The large code model has sections of its own, and so may any function. */
struct code_section {
  uint64_t address;
  GBytes *content;
};

struct machine_code {
  GArray *sections;
  GHashTable *offset_table;
  GBytes *frame_section;
  struct libdwarf_object *object;
  Dwarf_Cie *common_entries;
  Dwarf_Fde *frames;
  Dwarf_Signed common_count, frame_count;
};

static void read_frames(struct machine_code *code, const char *path, GBytes *content,
                        uint64_t address) {
  code->frame_section = content;
  if (watchdog_bars(path)) return;
  watchdog_enter(path);
  code->object =
      libdwarf_object_new((struct object_section){".eh_frame", cursor_at(content, 0), address});
  if (code->object &&
      dwarf_get_fde_list_eh(code->object->dwarf, &code->common_entries, &code->common_count,
                            &code->frames, &code->frame_count, NULL) != DW_DLV_OK)
    code->frames = NULL;
  watchdog_leave();
}

static void clear_section(void *element) {
  g_bytes_unref(((struct code_section *)element)->content);
}

struct machine_code *machine_code_new(const struct elf_file *file) {
  struct machine_code *code = g_new0(struct machine_code, 1);
  GElf_Ehdr identity;
  bool is_known = gelf_getehdr(file->elf, &identity) && identity.e_machine == processor.elf_machine;
  code->sections = g_array_new(FALSE, FALSE, sizeof(struct code_section));
  g_array_set_clear_func(code->sections, clear_section);
  code->offset_table = offset_table_read(file);
  for (struct elf_section section = {0}; is_known && elf_file_next_section(file, &section);) {
    uint64_t address = section.header.sh_addr;
    if (section.header.sh_flags & SHF_EXECINSTR)
      g_array_append_val(code->sections,
                         ((struct code_section){address, elf_section_content(file, &section)}));
    if (g_str_equal(section.name, ".eh_frame") && !code->frame_section)
      read_frames(code, file->path, elf_section_content(file, &section), address);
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

struct instruction machine_code_at(const struct machine_code *code, uint64_t address) {
  struct cursor rest = code_from(code, address);
  if (!cursor_has_more(&rest))
    return (struct instruction){.operation = OPERATION_STOP, .next = address + 1};
  return instruction_decode(rest.bytes + rest.at, rest.end - rest.at, address);
}

struct work machine_code_work(const struct machine_code *code, uint64_t address) {
  struct cursor rest = code_from(code, address);
  return cursor_has_more(&rest) ? work_decode(rest.bytes + rest.at, rest.end - rest.at)
                                : (struct work){.base = NO_REGISTER, .index = NO_REGISTER};
}

const char *machine_code_import(const struct machine_code *code, uint64_t callee) {
  struct cursor rest = code_from(code, callee);
  uint64_t entry =
      cursor_has_more(&rest) ? stub_decode(rest.bytes + rest.at, rest.end - rest.at, callee) : 0;
  return machine_code_offset_entry(code, entry ? entry : callee).symbol;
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

/* A frame that was aligned anew, and that of a signal, have a register, an offset and a load. */
static struct frame_place place_of_expression(const Dwarf_Regtable_Entry3 *rule, bool is_address) {
  struct cursor rest = {rule->dw_block_ptr, 0, rule->dw_offset_or_block_len};
  unsigned base = (unsigned)cursor_take(&rest, 1) - DW_OP_breg0;
  int64_t offset = (int64_t)cursor_take_leb128(&rest, true);
  bool is_loaded = !is_address && cursor_has_more(&rest);
  if (base >= REGISTERS || (is_loaded && cursor_take(&rest, 1) != DW_OP_deref) ||
      cursor_has_more(&rest))
    return (struct frame_place){.base = NO_REGISTER};
  return (struct frame_place){(int)base, offset, is_address || is_loaded};
}

static struct frame_place place_of_register(const Dwarf_Regtable_Entry3 *rule, int number) {
  if (rule->dw_value_type == DW_EXPR_EXPRESSION) return place_of_expression(rule, true);
  if (rule->dw_value_type != DW_EXPR_OFFSET) return (struct frame_place){.base = NO_REGISTER};
  if (rule->dw_offset_relevant)
    return (struct frame_place){FRAME_BASE, (int64_t)rule->dw_offset_or_block_len, true};
  bool is_kept = rule->dw_regnum == DW_FRAME_SAME_VAL && processor.saved_over_calls >> number & 1;
  return (struct frame_place){.base = is_kept                       ? number
                                      : rule->dw_regnum < REGISTERS ? rule->dw_regnum
                                                                    : NO_REGISTER};
}

bool machine_code_unwinding(const struct machine_code *code, uint64_t address,
                            struct unwinding *unwinding) {
  Dwarf_Fde entry;
  Dwarf_Addr unused;
  Dwarf_Regtable_Entry3 rules[REGISTERS];
  Dwarf_Regtable3 table = {.rt3_reg_table_size = REGISTERS, .rt3_rules = rules};
  if (!code->frames ||
      dwarf_get_fde_at_pc(code->frames, address, &entry, &unused, &unused, NULL) != DW_DLV_OK ||
      dwarf_get_fde_info_for_all_regs3(entry, address, &table, &unused, NULL) != DW_DLV_OK)
    return false;
  const Dwarf_Regtable_Entry3 *frame = &table.rt3_cfa_rule;
  unwinding->frame =
      frame->dw_value_type == DW_EXPR_OFFSET
          ? (struct frame_place){frame->dw_regnum, (int64_t)frame->dw_offset_or_block_len, false}
          : place_of_expression(frame, false);
  for (int number = 0; number < REGISTERS; number++)
    unwinding->registers[number] = place_of_register(&rules[number], number);
  unwinding->return_address = unwinding->registers[processor.return_address];
  unwinding->registers[processor.stack_pointer] = (struct frame_place){.base = FRAME_BASE};
  return unwinding->frame.base != NO_REGISTER && unwinding->frame.base < REGISTERS;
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
