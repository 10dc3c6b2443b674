/* Turns DWARF's types into the few kinds that matter to naming, past typedefs and qualifiers. */
#include "nvmodel/binary/debug_info/types.h"

#include "nvmodel/containers/for_each.h"

#include <string.h>

enum { MAX_DEPTH = 32, DESCRIPTOR_HEAD = 40, DESCRIPTOR_DIMENSION = 24 };

struct types {
  struct debug_units *dwarf;
  GHashTable *by_entry;
  GStringChunk *names;
  int depth;
};

static void free_type(void *value) {
  struct type *type = value;
  if (type->members) g_array_unref(type->members);
  g_free(type);
}

struct types *types_new(struct debug_units *dwarf) {
  struct types *types = g_new(struct types, 1);
  *types = (struct types){dwarf, g_hash_table_new_full(NULL, NULL, NULL, free_type),
                          g_string_chunk_new(1024), 0};
  return types;
}

void types_free(struct types *types) {
  g_hash_table_unref(types->by_entry);
  g_string_chunk_free(types->names);
  g_free(types);
}

static const char *joined(struct types *types, const char *first, const char *second) {
  g_autofree char *name = g_strconcat(first, second, NULL);
  return g_string_chunk_insert_const(types->names, name);
}

static Dwarf_Unsigned language_of(struct debug_units *dwarf, Dwarf_Off offset) {
  return debug_unit_of(dwarf, offset)->language;
}

static bool is_fortran(Dwarf_Unsigned language) {
  return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
         language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
         language == DW_LANG_Fortran08;
}

/* Fortran's first dimension is the one that lies together; C's last. */
static void read_array(struct type *type, const struct entry *entry) {
  g_autoptr(GArray) children = entry_children(type->types->dwarf, entry->offset);
  const struct type *element = type_target(type);
  uint64_t row = 0;
  type->is_fortran = is_fortran(language_of(type->types->dwarf, entry->offset));
  type->size = element->size;
  FOR_EACH(struct child, child, children) {
    if (child->tag != DW_TAG_subrange_type) continue;
    struct entry dimension = entry_at(type->types->dwarf, child->offset);
    uint64_t count = dimension.count - (type->is_fortran && dimension.counts_from_default);
    if (!type->rank++ || !type->is_fortran) row = count;
    type->size *= count;
  }
  type->kind = entry->has_descriptor ? TYPE_CONTAINER : TYPE_ARRAY;
  type->name = joined(type->types, element->name, "[]");
  type->row_length = type->rank > 1 ? row : 0;
  if (entry->has_descriptor) type->size = DESCRIPTOR_HEAD + DESCRIPTOR_DIMENSION * type->rank;
}

static Dwarf_Off first_argument(struct debug_units *dwarf, Dwarf_Off template) {
  g_autoptr(GArray) children = entry_children(dwarf, template);
  FOR_EACH(struct child, child, children) {
    if (child->tag == DW_TAG_template_type_parameter) return entry_at(dwarf, child->offset).type;
  }
  return 0;
}

static bool is_container_name(const char *name) {
  return strchr(name, '<') &&
         g_regex_match_simple("^(vector|valarray|deque|basic_string|(unique|shared)_ptr|"
                              "(forward_)?list|(unordered_)?(multi)?(map|set))<",
                              name, G_REGEX_RAW, 0);
}

static void read_record(struct type *type, const struct entry *entry) {
  Dwarf_Unsigned language = language_of(type->types->dwarf, entry->offset);
  bool is_c = language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
              language == DW_LANG_C11;
  type->kind = is_container_name(type->name) ? TYPE_CONTAINER : TYPE_RECORD;
  type->is_fortran = is_fortran(language);
  type->is_union = entry->tag == DW_TAG_union_type;
  if (g_str_has_prefix(type->name, "array<")) type->kind = TYPE_ARRAY;
  if (type->kind != TYPE_RECORD) type->target = first_argument(type->types->dwarf, entry->offset);
  if (is_c && *type->name)
    type->name = joined(type->types, type->is_union ? "union " : "struct ", type->name);
}

static void read_alias(struct type *type, const struct entry *entry) {
  *type = *type_at(type->types, entry->type);
  type->members = NULL;
  if (entry->name && !*type->name && type->kind == TYPE_RECORD) type->name = entry->name;
}

static void read_type(struct type *type, const struct entry *entry) {
  switch (entry->tag) {
  case DW_TAG_base_type:
  case DW_TAG_string_type:
  case DW_TAG_enumeration_type: type->kind = TYPE_SCALAR; break;
  case DW_TAG_pointer_type:
  case DW_TAG_reference_type:
  case DW_TAG_rvalue_reference_type:
    type->kind = entry->tag == DW_TAG_pointer_type ? TYPE_POINTER : TYPE_REFERENCE;
    type->size = sizeof(uint64_t);
    type->name = joined(type->types, entry->type ? type_target(type)->name : "void", " *");
    break;
  case DW_TAG_array_type: read_array(type, entry); break;
  case DW_TAG_structure_type:
  case DW_TAG_class_type:
  case DW_TAG_union_type: read_record(type, entry); break;
  case DW_TAG_typedef:
  case DW_TAG_const_type:
  case DW_TAG_volatile_type:
  case DW_TAG_restrict_type:
  case DW_TAG_atomic_type: read_alias(type, entry); break;
  default: break;
  }
}

const struct type *type_at(struct types *types, Dwarf_Off offset) {
  if (types->depth > MAX_DEPTH) offset = 0;
  struct type *type = g_hash_table_lookup(types->by_entry, GSIZE_TO_POINTER(offset));
  if (type) return type;
  struct entry entry = entry_at(types->dwarf, offset);
  type = g_new(struct type, 1);
  *type = (struct type){.types = types,
                        .name = entry.name ? entry.name : "",
                        .size = entry.size,
                        .entry = entry.offset,
                        .target = entry.type};
  g_hash_table_insert(types->by_entry, GSIZE_TO_POINTER(offset), type);
  types->depth++;
  read_type(type, &entry);
  types->depth--;
  return type;
}

const struct type *type_target(const struct type *type) {
  bool has_target = type->kind != TYPE_SCALAR && type->kind != TYPE_RECORD;
  return type_at(type->types, has_target ? type->target : 0);
}

const struct type *type_referred(const struct type *type) {
  return type->kind == TYPE_REFERENCE ? type_target(type) : type;
}

const struct type *type_element(const struct type *type) {
  for (int i = 0; i < MAX_DEPTH && type->kind == TYPE_ARRAY; i++) type = type_target(type);
  return type;
}

static void add_members(GArray *members, const struct type *type, uint64_t base, int depth) {
  if (type->kind != TYPE_RECORD || depth > MAX_DEPTH / 4) return;
  g_autoptr(GArray) children = entry_children(type->types->dwarf, type->entry);
  FOR_EACH(struct child, child, children) {
    if (child->tag != DW_TAG_member && child->tag != DW_TAG_inheritance) continue;
    struct entry entry = entry_at(type->types->dwarf, child->offset);
    if (entry.is_declaration || entry.is_bit_field) continue;
    struct type_member member = {entry.name, base + entry.member_offset,
                                 type_at(type->types, entry.type), child->offset};
    if (entry.name)
      g_array_append_val(members, member);
    else
      add_members(members, member.type, member.offset, depth + 1);
  }
}

const GArray *type_members(const struct type *type) {
  if (type->members) return type->members;
  GArray *members = g_array_new(FALSE, FALSE, sizeof(struct type_member));
  add_members(members, type, 0, 0);
  return ((struct type *)type)->members = members;
}

const struct type_member *type_member_named(const struct type *type, const char *name) {
  const GArray *members = type_members(type);
  FOR_EACH(const struct type_member, member, members) {
    if (strcmp(member->name, name) == 0) return member;
  }
  return NULL;
}

const struct type *type_along(const struct type *type, const char *path) {
  while (*path) {
    size_t length = 1 + strcspn(path + 1, ".[");
    type = type_referred(type);
    if (*path == '[') {
      /* One DWARF entry has all the dimensions, which the path lists one by one. */
      for (unsigned i = 1; i < type->rank && !type->is_fortran && path[length] == '['; i++)
        length += 2;
      type = type_target(type);
    } else {
      g_autofree char *name = g_strndup(path + 1, length - 1);
      const struct type_member *member =
          type_member_named(type->kind == TYPE_RECORD ? type : type_target(type), name);
      type = member ? member->type : type_at(type->types, 0);
    }
    path += strnlen(path, length);
  }
  return type_referred(type);
}

const struct type_member *type_member_at(const struct type *type, uint64_t offset) {
  const GArray *members = type_members(type);
  FOR_EACH(const struct type_member, member, members) {
    if (offset - member->offset < member->type->size) return member;
  }
  return NULL;
}

const struct type *type_holder_at(const struct type *type, uint64_t offset, GString *path) {
  for (int depth = 0; depth < MAX_DEPTH && offset < type->size; depth++) {
    if (type->kind == TYPE_POINTER || type->kind == TYPE_CONTAINER) return type;
    const struct type_member *member = type_member_at(type, offset);
    if (member) {
      g_string_append_printf(path, ".%s", member->name);
      offset -= member->offset;
      type = member->type;
    } else if (type->kind == TYPE_ARRAY && type_target(type)->size) {
      for (unsigned i = 0; i < (type->is_fortran ? 1 : MAX(type->rank, 1)); i++)
        g_string_append(path, "[]");
      type = type_target(type);
      offset %= type->size;
    } else {
      break;
    }
  }
  return NULL;
}
