/* Compilers sign `.comment`, and so does our wrapper. In other binaries, the flags are in the
 * producer strings of gcc's DWARF. */
#include "nvmodel/provenance/toolchain.h"

#include "format/signature.h"
#include "nvmodel/binary/elf/cursor.h"

#include <string.h>

enum { MOST_VALUES = 8 };

/* Returns the part of TEXT to keep, or NULL. */
typedef const char *picker(const char *text);

static const char *pick_clang(const char *text) {
  return strstr(text, "lang version") ? text : NULL;
}

static const char *pick_gcc(const char *text) {
  return g_str_has_prefix(text, "GCC: ") ? text : NULL;
}

static const char *pick_signed_flags(const char *text) {
  if (!g_str_has_prefix(text, SIGNATURE_PREFIX)) return NULL;
  return text[strlen(SIGNATURE_PREFIX)] ? text + strlen(SIGNATURE_PREFIX) + 1 : "(none)";
}

static const char *pick_producers_flags(const char *text) {
  const char *flags = g_str_has_prefix(text, "GNU ") ? strstr(text, " -") : NULL;
  return flags ? flags + 1 : NULL;
}

static char *gather(const struct elf_file *file, const char *section, picker *pick) {
  g_autoptr(GBytes) bytes = elf_file_section(file, section);
  g_autoptr(GPtrArray) values = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  struct cursor rest = cursor_at(bytes, 0);
  for (const char *text; (text = cursor_take_string(&rest));) {
    const char *value = pick(text);
    if (value && values->len < MOST_VALUES &&
        !g_ptr_array_find_with_equal_func(values, value, g_str_equal, NULL))
      g_ptr_array_add(values, (char *)value);
  }
  return values->len ? g_strjoinv("; ", (char **)values->pdata) : NULL;
}

/* gcc built the start-up files of clang's programs too, so clang's word comes first. */
struct toolchain toolchain_of(const struct elf_file *file) {
  struct toolchain found = {gather(file, ".comment", pick_clang),
                            gather(file, ".comment", pick_signed_flags)};
  if (!found.compiler) found.compiler = gather(file, ".comment", pick_gcc);
  if (!found.flags) found.flags = gather(file, ".debug_str", pick_producers_flags);
  return found;
}
