/* Remembers the latest pauses. */
#include "maprt/thread/pauses.h"

enum { KEPT_PAUSES = 256 };

uint64_t pauses_end;
static struct pause {
  uint64_t begin, end;
} pauses[KEPT_PAUSES];
static uint64_t count;

void pauses_set(bool paused, uint64_t time) {
  if (paused == is_paused()) return;
  uint64_t end = paused ? UINT64_MAX : time;
  struct pause *pause = &pauses[(count - !paused) % KEPT_PAUSES];
  if (paused) POKE(pause->begin, time);
  POKE(pause->end, end);
  STORE(count, count + paused);
  STORE(pauses_end, end);
}

uint64_t pauses_overlap(uint64_t begin, uint64_t end) {
  uint64_t overlap = 0, latest = LOAD(count);
  for (uint64_t i = latest; i > 0 && latest - i < KEPT_PAUSES && begin < end; i--) {
    const struct pause *pause = &pauses[(i - 1) % KEPT_PAUSES];
    uint64_t from = PEEK(pause->begin), to = PEEK(pause->end);
    if (to <= begin) break;
    if (from < begin) from = begin;
    if (to > end) to = end;
    if (from >= to) continue;
    overlap += to - from;
    end = from;
  }
  return overlap;
}
