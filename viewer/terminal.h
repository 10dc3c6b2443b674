/* What the place that text goes to can show. */
#ifndef PARLANCE_VIEWER_TERMINAL_H
#define PARLANCE_VIEWER_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

struct terminal {
  FILE *out;
  int width; /* INT_MAX for a file or a pipe, unless COLUMNS is set */
  bool colours;
};

enum style { STYLE_PLAIN, STYLE_HEADING, STYLE_FAINT, STYLE_NAME, STYLE_HOT, STYLE_NOTE };

struct terminal terminal_for(FILE *out);

void terminal_write(const struct terminal *terminal, enum style style, const char *printable);

/* Writes any text as a paragraph that fits. */
void terminal_write_paragraph(const struct terminal *terminal, enum style style, const char *text);

#endif
