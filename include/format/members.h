/* The layouts of the structs that a unit's arrays hold, with the members that it never uses.
 *
 * They follow the padded strings of the unit's table (see table.h), and fill the rest of its
 * `size`. So a table that has none is as it was before they were added. */
#ifndef PARLANCE_FORMAT_MEMBERS_H
#define PARLANCE_FORMAT_MEMBERS_H

#include "format/table.h"

/* The members of one struct are next to each other, in the order of their declarations. */
struct table_member {
  table_string type; /* as in `element_type` */
  uint32_t type_size;
  uint32_t has_tag;  /* else only a typedef names the struct */
  uint32_t position; /* from zero */
  table_string name;
  table_string declaration; /* `double position[3]`; empty if it would quote the source */
  uint32_t offset;
  uint32_t size;
};

#endif
