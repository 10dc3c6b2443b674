/* Compilers sign `.comment`, and so does our wrapper. In other binaries, the flags are in the
 * producer strings of gcc's DWARF. */
#include "nvmodel/provenance/toolchain.h"

#include "format/signature.h"
#include "nvmodel/binary/elf/elf_file.h"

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
  size_t size = 0;
  const char *text = g_bytes_get_data(bytes, &size);
  for (size_t at = 0; at < size && memchr(text + at, 0, size - at); at += strlen(text + at) + 1) {
    const char *value = pick(text + at);
    if (value && values->len < MOST_VALUES &&
        !g_ptr_array_find_with_equal_func(values, value, g_str_equal, NULL))
      g_ptr_array_add(values, (char *)value);
  }
  return values->len ? g_strjoinv("; ", (char **)values->pdata) : NULL;
}

/* gcc built the start-up files of clang's programs too, so clang's word comes first. */
struct toolchain toolchain_of(const char *path) {
  const char *why = NULL;
  struct elf_file *file = elf_file_open(path, &why);
  if (!file) return (struct toolchain){0};
  struct toolchain found = {gather(file, ".comment", pick_clang),
                            gather(file, ".comment", pick_signed_flags)};
  if (!found.compiler) found.compiler = gather(file, ".comment", pick_gcc);
  if (!found.flags) found.flags = gather(file, ".debug_str", pick_producers_flags);
  elf_file_close(file);
  return found;
}
