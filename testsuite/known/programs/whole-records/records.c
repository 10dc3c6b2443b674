#include "records.h"
#include <string.h>

void copy(struct pair *to, const struct pair *from) { *to = *from; }
void clear(struct inner *inner) { memset(inner, 0, sizeof *inner); }
void zero(void *memory, unsigned long bytes) { memset(memory, 0, bytes); }
void set(struct kept *kept) {
  kept->count = 8;
  kept->low[0] = kept->high[0] = 1;
  for (int i = 0; i < kept->count; i++) kept->high[i] = kept->low[i];
  memset(kept->high, 0, sizeof kept->high);
}
