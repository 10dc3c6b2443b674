/* How much of a compiler's message a static table may keep as its `reason`. */
#ifndef PARLANCE_FORMAT_REASON_H
#define PARLANCE_FORMAT_REASON_H

#include <string.h>

/* A message can quote the source: an expression, or the words of an assertion or attribute. It is
 * cut at the first colon or quotation that holds more than a name or a sign. */
static inline size_t reason_length(const char *message) {
  static const char name[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:./-";
  size_t at = 0;
  for (; message[at] && message[at] != '"' && strncmp(message + at, ": ", 2) != 0; at++) {
    if (message[at] != '\'') continue;
    size_t quoted = strcspn(message + at + 1, "'");
    if (quoted > 2 && strspn(message + at + 1, name) < quoted) break;
    at += quoted + (message[at + 1 + quoted] != '\0');
  }
  while (at && message[at - 1] == ' ') at--;
  return at;
}

#endif
