/* Finds a terminal's width, and writes in colour where that is wanted. */
#include "viewer/terminal/terminal.h"

#include "viewer/text/text.h"

#include <limits.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* With a no-break space, which keeps the sign on its number's line. */
#define UNBROKEN_PERCENT "\u00a0%"

enum { USUAL_WIDTH = 80, HANGING_INDENT = 2 };

static int width_of(int descriptor) {
  const char *columns = g_getenv("COLUMNS");
  gint64 width;
  if (columns && g_ascii_string_to_signed(columns, 10, 1, INT_MAX, &width, NULL)) return (int)width;
  if (!isatty(descriptor)) return INT_MAX;
  struct winsize size;
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
}

/* Read from the names alone, since a locale that is not installed still tells the terminal's. */
static bool locale_is_utf8(void) {
  static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
  for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
    const char *locale = g_getenv(variables[i]);
    if (locale && *locale) return g_regex_match_simple("utf-?8", locale, G_REGEX_CASELESS, 0);
  }
  return false;
}

struct terminal terminal_for(FILE *out) {
  const char *no_colour = g_getenv("NO_COLOR");
  bool refused = (no_colour && *no_colour) || g_strcmp0(g_getenv("TERM"), "dumb") == 0;
  return (struct terminal){out, width_of(fileno(out)), isatty(fileno(out)) && !refused,
                           locale_is_utf8()};
}

void terminal_write(const struct terminal *terminal, enum style style, const char *printable) {
  static const char *const codes[] = {
      [STYLE_HEADING] = "1", [STYLE_FAINT] = "2", [STYLE_NAME] = "36",
      [STYLE_HOT] = "1;31",  [STYLE_NOTE] = "33", [STYLE_CHART] = "35"};
  g_autoptr(GString) text = g_string_new(printable);
  if (!terminal->unicode) {
    g_string_replace(text, " µs", " us", 0);
    g_string_replace(text, "…", "*", 0);
  }
  if (terminal->colours && style != STYLE_PLAIN)
    fprintf(terminal->out, "\033[%sm%s\033[0m", codes[style], text->str);
  else
    fputs(text->str, terminal->out);
}

void terminal_write_line(const struct terminal *terminal, enum style style, const char *text) {
  g_autofree char *printable = text_printable(text);
  g_autofree char *line = text_shorten(printable, terminal->width);
  terminal_write(terminal, style, line);
  fputc('\n', terminal->out);
}

void terminal_write_paragraph(const struct terminal *terminal, enum style style, const char *text) {
  g_autofree char *printable = text_printable(text);
  g_autoptr(GString) line = g_string_new(printable);
  g_string_replace(line, " %", UNBROKEN_PERCENT, 0);
  g_autofree char *wrapped = text_wrap(line->str, terminal->width, HANGING_INDENT);
  g_string_assign(line, wrapped);
  g_string_replace(line, UNBROKEN_PERCENT, " %", 0);
  terminal_write(terminal, style, line->str);
  fputc('\n', terminal->out);
}

void terminal_printf(const struct terminal *terminal, enum style style, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  terminal_write_paragraph(terminal, style, text);
}

void terminal_write_section(const struct terminal *terminal, const char *title) {
  fputc('\n', terminal->out);
  terminal_write_paragraph(terminal, STYLE_NAME, title);
}

char *terminal_wrap_beside(const struct terminal *terminal, int indent, const char *text) {
  enum { NARROWEST_PROSE = 20, WIDEST_LINE = 100 };
  int width = MAX(NARROWEST_PROSE, MIN(terminal->width, WIDEST_LINE) - indent);
  g_autofree char *printable = text_printable(text);
  g_autofree char *wrapped = text_wrap(printable, width, 0);
  g_autofree char *line_break = g_strdup_printf("\n%*s", indent, "");
  GString *body = g_string_new(wrapped);
  g_string_replace(body, "\n", line_break, 0);
  return g_string_free(body, FALSE);
}
