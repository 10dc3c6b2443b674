/* The state machine of DWARF 2 to 5, with the registers for address and place only. */
#include "nvmodel/binary/line_program.h"

#include "nvmodel/binary/line_table.h"

#include <dwarf.h>

/* Reads zeroes past its end. */
struct cursor {
  const uint8_t *bytes;
  uint64_t at, end;
};

struct header {
  unsigned version, instruction_size, line_range, first_special;
  int line_base;
  uint8_t operand_counts[UINT8_MAX];
};

struct machine {
  struct cursor cursor;
  struct header header;
  struct line_row row;
  GArray *rows;
  unsigned sequence_start; /* in `rows` */
};

static const struct line_row first_row = {.file = 1, .line = 1};

static void skip(struct cursor *cursor, uint64_t size) {
  cursor->at += MIN(size, cursor->end - cursor->at);
}

static uint64_t take(struct cursor *cursor, unsigned size) {
  uint64_t number = 0;
  for (unsigned i = 0; i < size && cursor->at < cursor->end; i++)
    number |= (uint64_t)cursor->bytes[cursor->at++] << 8 * i;
  return number;
}

static uint64_t take_leb128(struct cursor *cursor, bool is_signed) {
  uint64_t number = 0, byte = 0x80;
  unsigned shift = 0;
  for (; byte & 0x80 && shift < 64; shift += 7) {
    byte = take(cursor, 1);
    number |= (byte & 0x7F) << shift;
  }
  return is_signed && byte & 0x40 && shift < 64 ? number | UINT64_MAX << shift : number;
}

/* Leaves the cursor on the program. */
static bool read_header(struct cursor *cursor, struct header *header) {
  uint64_t length = take(cursor, 4);
  unsigned offset_size = length == UINT32_MAX ? 8 : 4;
  if (offset_size == 8) length = take(cursor, 8);
  cursor->end = cursor->at + MIN(length, cursor->end - cursor->at);
  header->version = take(cursor, 2);
  if (header->version >= 5) skip(cursor, 2); /* the sizes of addresses and segments */
  uint64_t header_length = take(cursor, offset_size);
  struct cursor fields = *cursor;
  skip(cursor, header_length);
  header->instruction_size = take(&fields, 1);
  skip(&fields, header->version >= 4 ? 2 : 1); /* operations in an instruction, and `is_stmt` */
  header->line_base = (int)(take(&fields, 1) ^ 0x80) - 0x80;
  header->line_range = take(&fields, 1);
  header->first_special = take(&fields, 1);
  for (unsigned opcode = 1; opcode < header->first_special; opcode++)
    header->operand_counts[opcode] = take(&fields, 1);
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
  uint64_t length = take_leb128(&machine->cursor, false);
  struct cursor operation = machine->cursor;
  skip(&machine->cursor, length);
  unsigned opcode = length ? take(&operation, 1) : 0;
  if (opcode == DW_LNE_end_sequence) end_sequence(machine);
  if (opcode == DW_LNE_set_address) machine->row.address = take(&operation, MIN(length - 1, 8));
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
  case DW_LNS_advance_pc: advance(machine, take_leb128(cursor, false)); break;
  case DW_LNS_advance_line: machine->row.line += take_leb128(cursor, true); break;
  case DW_LNS_set_file: machine->row.file = take_leb128(cursor, false); break;
  case DW_LNS_set_column: machine->row.column = take_leb128(cursor, false); break;
  case DW_LNS_const_add_pc:
    advance(machine, (UINT8_MAX - header->first_special) / header->line_range);
    break;
  case DW_LNS_fixed_advance_pc: machine->row.address += take(cursor, 2); break;
  default:
    for (unsigned i = 0; i < header->operand_counts[opcode]; i++) take_leb128(cursor, false);
  }
}

unsigned line_program_run(GBytes *section, uint64_t offset, GArray *rows) {
  struct machine machine = {
      .cursor = {g_bytes_get_data(section, NULL), 0, g_bytes_get_size(section)},
      .row = first_row,
      .rows = rows,
      .sequence_start = rows->len};
  skip(&machine.cursor, offset);
  if (!read_header(&machine.cursor, &machine.header)) return 0;
  while (machine.cursor.at < machine.cursor.end) {
    unsigned opcode = take(&machine.cursor, 1);
    if (opcode >= machine.header.first_special)
      run_special(&machine, opcode);
    else if (opcode)
      run_standard(&machine, opcode);
    else
      run_extended(&machine);
  }
  return machine.header.version;
}
