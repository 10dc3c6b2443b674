/* What the place that text goes to can show. */
#ifndef PARLANCE_VIEWER_TERMINAL_TERMINAL_H
#define PARLANCE_VIEWER_TERMINAL_TERMINAL_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

struct terminal {
  FILE *out;
  int width; /* INT_MAX for a file or a pipe, unless COLUMNS is set */
  bool colours;
  bool unicode; /* the locale is UTF-8 */
};

enum style {
  STYLE_PLAIN,
  STYLE_HEADING,
  STYLE_FAINT,
  STYLE_NAME,
  STYLE_HOT,
  STYLE_NOTE,
  STYLE_CHART
};

struct terminal terminal_for(FILE *out);

void terminal_write(const struct terminal *terminal, enum style style, const char *printable);

/* Writes any text as one line, shortened to fit. */
void terminal_write_line(const struct terminal *terminal, enum style style, const char *text);

/* Both write any text as a paragraph that fits. */
void terminal_write_paragraph(const struct terminal *terminal, enum style style, const char *text);
void terminal_printf(const struct terminal *terminal, enum style style, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Any text, wrapped for a line of which INDENT columns are taken. Free it with g_free. */
char *terminal_wrap_beside(const struct terminal *terminal, int indent, const char *text);

/* Writes an empty line and a heading. */
void terminal_write_section(const struct terminal *terminal, const char *title);

#endif
