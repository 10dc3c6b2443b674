/* Loops over characters. */
#include "maprt/primitives/text.h"

#include <stddef.h>

const char *text_after(const char *text, const char *start) {
  while (*start && *text == *start) text++, start++;
  return *start ? NULL : text;
}

bool texts_match(const char *one, const char *other) {
  const char *rest = text_after(one, other);
  return rest && !*rest;
}

bool text_is_listed(const char *word, const char *list) {
  for (const char *at = list; *at; at++) {
    const char *rest = at == list || at[-1] == ' ' ? text_after(at, word) : NULL;
    if (rest && (!*rest || *rest == ' ')) return true;
  }
  return false;
}

const char *file_name_of(const char *path) {
  const char *name = path;
  for (; *path; path++)
    if (*path == '/') name = path + 1;
  return name;
}

static char *put_number(char *at, char *end, unsigned long number, unsigned base, int width) {
  if (number >= base || width > 1) at = put_number(at, end, number / base, base, width - 1);
  if (at < end) *at++ = "0123456789abcdef"[number % base];
  return at;
}

char *text_format_list(char *at, char *end, const char *format, va_list values) {
  for (; *format && at < end; format++) {
    if (*format != '%') {
      *at++ = *format;
      continue;
    }
    int width = 0, most = -1;
    for (format++; *format >= '0' && *format <= '9'; format++) width = 10 * width + *format - '0';
    if (*format == '.') most = va_arg(values, int), format += 2;
    if (*format == 's') {
      for (const char *text = va_arg(values, const char *); most-- && *text && at < end;)
        *at++ = *text++;
    } else {
      unsigned long number =
          *format == 'l' ? (format++, va_arg(values, unsigned long)) : va_arg(values, unsigned);
      at = put_number(at, end, number, *format == 'x' ? 16 : 10, width);
    }
  }
  *at = '\0';
  return at;
}

char *text_format(char *at, char *end, const char *format, ...) {
  va_list values;
  va_start(values, format);
  at = text_format_list(at, end, format, values);
  va_end(values);
  return at;
}
