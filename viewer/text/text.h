/* Makes the user's text (names, paths, source) safe for each place that it is written to. Any
 * bytes are accepted; those that are not UTF-8 come out as U+FFFD. */
#ifndef PARLANCE_VIEWER_TEXT_TEXT_H
#define PARLANCE_VIEWER_TEXT_TEXT_H

#include <stdio.h>

/* A copy that cannot move a terminal's cursor or reorder its line. Free it with g_free. */
char *text_printable(const char *text);

/* The terminal columns that printable text takes. */
int text_width(const char *printable);

/* A copy at most WIDTH columns wide. The middle goes, since the end of a name or a location tells
 * as much as its start. Free it with g_free. */
char *text_shorten(const char *printable, int width);

/* A copy broken at spaces into lines of at most WIDTH columns, all but the first indented by
 * INDENT. Free it with g_free. */
char *text_wrap(const char *printable, int width, int indent);

/* Writes SIZE bytes as a JSON string that is also safe inside an HTML script element. */
void text_write_json(FILE *out, const char *text, size_t size);

/* Writes a CSV field that a spreadsheet will not take for a formula. */
void text_write_csv(FILE *out, const char *text);

#endif
