// Another file copies or fills a record, and with it all its arrays.
// expect: instrumented
#include "records.h"

static struct pair from, to;
static struct { int step; struct inner inner; } outer;
static struct bytes raw;
static struct kept kept;

int main(void) {
  // expect: honest("from.first"; 32; 4) and honest("from.second"; 32; 4)
  // expect: honest("to.first"; 0; 32) and honest("to.second"; 4; 32)
  from.first[0] = from.second[0] = 1;
  copy(&to, &from);
  // expect: honest("outer.inner.cells"; 0; 36)
  outer.inner.cells[0] = 1;
  clear(&outer.inner);
  // expect: honest("raw.low"; 0; 36) and honest("raw.high"; 0; 36)
  raw.low[0] = raw.high[0] = 1;
  zero(&raw, sizeof raw);
  // Through a pointer too, each member is counted as itself.
  // expect: moves("kept.low"; 4 * 8; 4) and moves("kept.high"; 0; 4 + 4 * 8 + 32)
  set(&kept);
  return to.second[1];
}
