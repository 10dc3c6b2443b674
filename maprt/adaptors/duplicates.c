/* Stands in for the C library's functions that allocate for their caller, and would seem to do so
 * for the library itself. They call the allocator by its public names, which the program may have
 * replaced; in one file with our own, a compiler could bind them to those. */
#include "maprt/interpose.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

EXPORTED void *reallocarray(void *old, size_t count, size_t size) {
  size_t bytes;
  if (!__builtin_mul_overflow(count, size, &bytes)) return realloc(old, bytes);
  errno = ENOMEM;
  return NULL;
}

EXPORTED char *strndup(const char *text, size_t limit) {
  size_t length = strnlen(text, limit);
  char *copy = malloc(length + 1);
  if (!copy) return NULL;
  copy[length] = '\0';
  return memcpy(copy, text, length);
}

EXPORTED char *strdup(const char *text) {
  size_t size = strlen(text) + 1;
  char *copy = malloc(size);
  return copy ? memcpy(copy, text, size) : NULL;
}
