// Keeps the tally of a naive build, and prints it as the program ends.
#include "tally.h"

#include <stdio.h>
#include <stdlib.h>

static struct { const char *name, *begin; size_t size; _Atomic size_t read, written; } arrays[16];
static int count;

void watch(const char *name, const void *begin, size_t size) {
  arrays[count].name = name, arrays[count].begin = begin, arrays[count++].size = size;
}

void *tally(const void *address, size_t size, int verbs) {
  for (int i = 0; i < count; i++) {
    if ((size_t)((const char *)address - arrays[i].begin) >= arrays[i].size) continue;
    if (verbs & READS) arrays[i].read += size;
    if (verbs & WRITES) arrays[i].written += size;
    return (void *)address;
  }
  abort();
}

__attribute__((destructor)) static void print(void) {
  for (int i = 0; i < count; i++)
    printf("{\"name\": \"%s\", \"read\": %zu, \"written\": %zu}\n", arrays[i].name, arrays[i].read,
           arrays[i].written);
}
