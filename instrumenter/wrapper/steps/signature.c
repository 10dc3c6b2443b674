/* The flags go beside the compiler's version in `.comment`, where the linker keeps one copy of each
 * string. Those that hold a path or free text are left out, so that builds stay reproducible. */
#include "instrumenter/wrapper/steps/signature.h"

#include "format/signature.h"

#include <stdio.h>
#include <string.h>

static bool starts_with_any(const char *word, const char *const *prefixes) {
  while (*prefixes && !g_str_has_prefix(word, *prefixes)) prefixes++;
  return *prefixes != NULL;
}

static bool is_plain(const char *word) {
  return !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_=+-,.")];
}

static bool defines_number(const char *word) {
  const char *value = strchr(word, '=');
  return !value || !value[strspn(value, "=.-" G_CSET_DIGITS)];
}

static bool shapes_code(const char *word) {
  static const char *const kept[] = {"-O", "-f", "-m", "-g", "-std=", "-pthread", NULL};
  static const char *const idle[] = {"-fdiagnostics", "-fno-diagnostics", "-fcolor", "-fno-color",
                                     "-fmessage",     "-frandom-seed",    NULL};
  if (!is_plain(word) || strstr(word, "-prefix-map") || strstr(word, "-dir=")) return false;
  if (g_str_has_prefix(word, "-D")) return word[2] && defines_number(word);
  return starts_with_any(word, kept) && !starts_with_any(word, idle);
}

char *signature_of(const struct command *command) {
  g_autoptr(GStrvBuilder) line = g_strv_builder_new();
  command_add_flags(command, TO_PREPROCESS | TO_COMPILE, line);
  g_auto(GStrv) words = g_strv_builder_end(line);
  GString *flags = g_string_new(NULL);
  for (char **word = words; *word; word++) {
    bool is_value = word > words && g_str_equal(word[-1], "-D");
    g_autofree char *flag = g_strconcat(is_value ? "-D" : "", *word, NULL);
    if (shapes_code(flag)) g_string_append_printf(flags, " %s", flag);
  }
  return g_string_free(flags, FALSE);
}

void signature_append(const char *path, const struct command *command) {
  g_autofree char *flags = signature_of(command);
  FILE *text = fopen(path, "ae");
  if (!text) return;
  (void)fprintf(text, "\n__asm__(\".ident \\\"" SIGNATURE_PREFIX "%s\\\"\");\n", flags);
  (void)fclose(text);
}
