/* The state machine of DWARF 2 to 5, with the registers for address and place only. */
#include "nvmodel/binary/dwarf/line_program.h"

#include "nvmodel/binary/dwarf/line_table.h"

#include <dwarf.h>

struct header {
  unsigned version, offset_size, instruction_size, line_range, first_special;
  int line_base;
  uint8_t operand_counts[UINT8_MAX];
  struct cursor lists;
};

struct machine {
  struct cursor cursor;
  struct header header;
  struct line_row row;
  GArray *rows;
  unsigned sequence_start; /* in `rows` */
};

static const struct line_row first_row = {.file = 1, .line = 1};

/* Leaves the cursor on the program. */
static bool read_header(struct cursor *cursor, struct header *header) {
  *cursor = cursor_take_unit(cursor, &header->offset_size);
  header->version = cursor_take(cursor, 2);
  if (header->version >= 5) cursor_skip(cursor, 2); /* the sizes of addresses and segments */
  uint64_t header_length = cursor_take(cursor, header->offset_size);
  struct cursor fields = cursor_take_block(cursor, header_length);
  header->instruction_size = cursor_take(&fields, 1);
  cursor_skip(&fields,
              header->version >= 4 ? 2 : 1); /* operations in an instruction, and `is_stmt` */
  header->line_base = (int)(cursor_take(&fields, 1) ^ 0x80) - 0x80;
  header->line_range = cursor_take(&fields, 1);
  header->first_special = cursor_take(&fields, 1);
  for (unsigned opcode = 1; opcode < header->first_special; opcode++)
    header->operand_counts[opcode] = cursor_take(&fields, 1);
  header->lists = fields;
  return header->version >= 2 && header->version <= 5 && header->line_range &&
         header->first_special;
}

/* Of the rows at one address, only the last describes an instruction. */
static void add_row(struct machine *machine) {
  GArray *rows = machine->rows;
  struct line_row *last = rows->len > machine->sequence_start
                              ? &g_array_index(rows, struct line_row, rows->len - 1)
                              : NULL;
  if (last && last->address == machine->row.address)
    *last = machine->row;
  else
    g_array_append_val(rows, machine->row);
}

/* A sequence that starts at zero is code that the linker discarded. */
static void end_sequence(struct machine *machine) {
  machine->row.ends_sequence = true;
  add_row(machine);
  if (!g_array_index(machine->rows, struct line_row, machine->sequence_start).address)
    g_array_set_size(machine->rows, machine->sequence_start);
  machine->sequence_start = machine->rows->len;
  machine->row = first_row;
}

static void run_extended(struct machine *machine) {
  uint64_t length = cursor_take_leb128(&machine->cursor, false);
  struct cursor operation = machine->cursor;
  cursor_skip(&machine->cursor, length);
  unsigned opcode = length ? cursor_take(&operation, 1) : 0;
  if (opcode == DW_LNE_end_sequence) end_sequence(machine);
  if (opcode == DW_LNE_set_address)
    machine->row.address = cursor_take(&operation, MIN(length - 1, 8));
}

static void advance(struct machine *machine, uint64_t instructions) {
  machine->row.address += instructions * machine->header.instruction_size;
}

static void run_special(struct machine *machine, unsigned opcode) {
  const struct header *header = &machine->header;
  unsigned step = opcode - header->first_special;
  advance(machine, step / header->line_range);
  machine->row.line += header->line_base + step % header->line_range;
  add_row(machine);
}

static void run_standard(struct machine *machine, unsigned opcode) {
  struct cursor *cursor = &machine->cursor;
  const struct header *header = &machine->header;
  switch (opcode) {
  case DW_LNS_copy: add_row(machine); break;
  case DW_LNS_advance_pc: advance(machine, cursor_take_leb128(cursor, false)); break;
  case DW_LNS_advance_line: machine->row.line += cursor_take_leb128(cursor, true); break;
  case DW_LNS_set_file: machine->row.file = cursor_take_leb128(cursor, false); break;
  case DW_LNS_set_column: machine->row.column = cursor_take_leb128(cursor, false); break;
  case DW_LNS_const_add_pc:
    advance(machine, (UINT8_MAX - header->first_special) / header->line_range);
    break;
  case DW_LNS_fixed_advance_pc: machine->row.address += cursor_take(cursor, 2); break;
  default:
    for (unsigned i = 0; i < header->operand_counts[opcode]; i++) cursor_take_leb128(cursor, false);
  }
}

unsigned line_program_run(GBytes *section, uint64_t offset, GArray *rows) {
  struct machine machine = {.cursor = cursor_at(section, offset),
                            .row = first_row,
                            .rows = rows,
                            .sequence_start = rows->len};
  if (!read_header(&machine.cursor, &machine.header)) return 0;
  while (cursor_has_more(&machine.cursor)) {
    unsigned opcode = cursor_take(&machine.cursor, 1);
    if (opcode >= machine.header.first_special)
      run_special(&machine, opcode);
    else if (opcode)
      run_standard(&machine, opcode);
    else
      run_extended(&machine);
  }
  return machine.header.version;
}

struct line_lists line_program_lists(GBytes *section, uint64_t offset) {
  struct cursor cursor = cursor_at(section, offset);
  struct header header;
  if (!read_header(&cursor, &header)) return (struct line_lists){0};
  return (struct line_lists){header.lists, header.version, header.offset_size};
}
