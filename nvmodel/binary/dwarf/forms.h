/* The values of DWARF's attributes, as they are stored. */
#ifndef PARLANCE_NVMODEL_BINARY_DWARF_FORMS_H
#define PARLANCE_NVMODEL_BINARY_DWARF_FORMS_H

#include "nvmodel/binary/elf/cursor.h"

enum value_class {
  VALUE_NONE,
  VALUE_CONSTANT,
  VALUE_FLAG,
  VALUE_BLOCK,
  VALUE_ADDRESS,
  VALUE_ADDRESS_INDEX,
  VALUE_SECTION_OFFSET,
  VALUE_LIST_INDEX,
  VALUE_STRING,        /* in `block` */
  VALUE_STRING_OFFSET, /* into `.debug_str` */
  VALUE_LINE_STRING_OFFSET,
  VALUE_COMMON_STRING_OFFSET, /* into the file that dwz shares among binaries */
  VALUE_STRING_INDEX,
  VALUE_UNIT_REFERENCE,
  VALUE_FILE_REFERENCE,
  VALUE_COMMON_REFERENCE,
  VALUE_SIGNATURE,
};

struct form_value {
  enum value_class class;
  uint64_t number;
  struct cursor block;
};

struct form_sizes {
  unsigned offset, address;
};

/* A form that is not known gives VALUE_NONE, and leaves the cursor where it is. */
struct form_value form_take(struct cursor *cursor, unsigned form, struct form_sizes sizes);

#endif
