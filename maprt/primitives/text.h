/* Compares and formats text without the C library: in a probe, in a signal handler, or before a
 * sanitizer can serve `strcmp`. */
#ifndef PARLANCE_MAPRT_PRIMITIVES_TEXT_H
#define PARLANCE_MAPRT_PRIMITIVES_TEXT_H

#include <stdarg.h>
#include <stdbool.h>

/* The rest of the text, or null if it does not start so. */
const char *text_after(const char *text, const char *start);
bool texts_match(const char *one, const char *other);
/* The list has spaces between its words. */
bool text_is_listed(const char *word, const char *list);
const char *file_name_of(const char *path);

#define TEXT_END(array) ((array) + sizeof(array) - 1)
/* These know `%s`, `%.*s`, and `%u` and `%x` with an `l` or leading zeroes. They return where they
 * have put the closing zero, which is at `end` at the latest. */
__attribute__((format(printf, 3, 4))) char *text_format(char *at, char *end, const char *format,
                                                        ...);
char *text_format_list(char *at, char *end, const char *format, va_list values);

#endif
