/* Answers libdwarf's questions about an object file from a list of sections. */
#include "nvmodel/binary/dwarf/libdwarf_object.h"

#include <elf.h>

static int describe_section(void *self, Dwarf_Half index, Dwarf_Obj_Access_Section *description,
                            int *error G_GNUC_UNUSED) {
  const struct object_section *section = &((struct libdwarf_object *)self)->sections[index];
  *description = (Dwarf_Obj_Access_Section){.addr = section->address,
                                            .type = index ? SHT_PROGBITS : SHT_NULL,
                                            .size = section->content.end - section->content.at,
                                            .name = section->name};
  return DW_DLV_OK;
}

static int load_section(void *self, Dwarf_Half index, Dwarf_Small **bytes,
                        int *error G_GNUC_UNUSED) {
  const struct cursor *content = &((struct libdwarf_object *)self)->sections[index].content;
  if (!index) return DW_DLV_NO_ENTRY;
  *bytes = (Dwarf_Small *)content->bytes + content->at;
  return DW_DLV_OK;
}

static Dwarf_Unsigned count_sections(void *self) {
  return G_N_ELEMENTS(((struct libdwarf_object *)self)->sections);
}
static Dwarf_Endianness byte_order(void *self G_GNUC_UNUSED) { return DW_OBJECT_LSB; }
static Dwarf_Small length_size(void *self G_GNUC_UNUSED) { return sizeof(uint32_t); }
static Dwarf_Small pointer_size(void *self G_GNUC_UNUSED) { return sizeof(uint64_t); }

/* Without a handler, libdwarf aborts on an error. */
static void ignore_error(Dwarf_Error error G_GNUC_UNUSED, Dwarf_Ptr argument G_GNUC_UNUSED) {}

struct libdwarf_object *libdwarf_object_new(struct object_section section) {
  static const Dwarf_Obj_Access_Methods methods = {
      describe_section, byte_order, length_size, pointer_size, count_sections, load_section, NULL};
  struct libdwarf_object *object = g_new(struct libdwarf_object, 1);
  Dwarf_Error error = NULL;
  *object = (struct libdwarf_object){NULL, {object, &methods}, {{.name = ""}, section}};
  dwarf_set_de_alloc_flag(0); /* We free what we take, and its own list of that doubles the time. */
  if (!cursor_has_more(&section.content) ||
      dwarf_object_init_b(&object->access, ignore_error, NULL, DW_GROUPNUMBER_ANY, &object->dwarf,
                          &error) != DW_DLV_OK)
    g_clear_pointer(&object, g_free);
  return object;
}

void libdwarf_object_free(struct libdwarf_object *object) {
  if (object) dwarf_object_finish(object->dwarf, NULL);
  g_free(object);
}
