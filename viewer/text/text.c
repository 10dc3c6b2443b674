/* Escapes, measures and shortens the user's text. */
#include "viewer/text/text.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define ELLIPSIS "…"

static bool is_control(gunichar c) {
  GUnicodeType type = g_unichar_type(c);
  return type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT ||
         type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

char *text_printable(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  GString *result = g_string_new(NULL);
  for (const char *p = valid; *p; p = g_utf8_next_char(p)) {
    gunichar c = g_utf8_get_char(p);
    g_string_append_unichar(result, is_control(c) ? '?' : c);
  }
  return g_string_free(result, FALSE);
}

static int character_width(const char *p) {
  gunichar c = g_utf8_get_char(p);
  if (g_unichar_iszerowidth(c)) return 0;
  return g_unichar_iswide(c) ? 2 : 1;
}

int text_width(const char *printable) {
  int width = 0;
  for (const char *p = printable; *p; p = g_utf8_next_char(p)) width += character_width(p);
  return width;
}

char *text_shorten(const char *printable, int width) {
  int remaining = text_width(printable);
  if (remaining <= width) return g_strdup(printable);
  const char *head_end = printable;
  int head = 0;
  for (; head + character_width(head_end) <= (width - 1) / 2; head_end = g_utf8_next_char(head_end))
    head += character_width(head_end);
  const char *tail = printable;
  for (; *tail && (remaining > width - 1 - head || !character_width(tail));
       tail = g_utf8_next_char(tail))
    remaining -= character_width(tail);
  return g_strdup_printf("%.*s" ELLIPSIS "%s", (int)(head_end - printable), printable, tail);
}

char *text_wrap(const char *printable, int width, int indent) {
  g_auto(GStrv) words = g_strsplit(printable, " ", -1);
  GString *result = g_string_new(NULL);
  int column = 0;
  for (char **word = words; *word; word++) {
    int size = text_width(*word);
    if (word != words && size >= width - column) {
      g_string_append_printf(result, "\n%*s", indent, "");
      column = indent;
    } else if (word != words) {
      g_string_append_c(result, ' ');
      column++;
    }
    g_string_append(result, *word);
    column += size;
  }
  return g_string_free(result, FALSE);
}

static void write_json_character(FILE *out, const char *p) {
  gunichar c = g_utf8_get_char(p);
  if (c == '"' || c == '\\')
    fprintf(out, "\\%c", (char)c);
  else if (c == '\n')
    fputs("\\n", out);
  else if (c == '<' || g_unichar_iscntrl(c) || c == 0x2028 || c == 0x2029)
    fprintf(out, "\\u%04x", c);
  else
    fwrite_unlocked(p, 1, g_utf8_next_char(p) - p, out);
}

void text_write_json(FILE *out, const char *text, size_t size) {
  g_autofree char *valid = g_utf8_make_valid(text, (gssize)size);
  fputc('"', out);
  for (const char *p = valid; *p; p = g_utf8_next_char(p)) write_json_character(out, p);
  fputc('"', out);
}

void text_write_csv(FILE *out, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  char first = valid[strspn(valid, " \t\r\n")];
  bool is_formula = first && strchr("=+-@", first);
  bool needs_quotes = is_formula || strpbrk(valid, ",;\"\t\r\n");
  if (needs_quotes) fputc('"', out);
  if (is_formula) fputc('\'', out);
  for (const char *p = valid; *p; p++) {
    if (*p == '"') fputc('"', out);
    fputc(g_ascii_iscntrl(*p) && !strchr("\t\r\n", *p) ? '?' : *p, out);
  }
  if (needs_quotes) fputc('"', out);
}
