// Names and counts cross files; a header's loop is one row, and like-named statics are two.
// also: -O2 -flto
// expect: instrumented and (.units | length) == 2
// expect: moves("old.values"; 800 * 3; 800) and moves("new.values"; 0; 800 * 4)
// expect: moves("forcing"; 800 * 3; 800) and array("forcing").file == "field.c"
// expect: moves("extra"; 0; 80) and array("extra").file == "main.c"
// expect: [.loops[] | select(.file | endswith("field.h")) | .entries, .iterations] | is([4, 310])
// expect: [.arrays[] | select(named("calls")) | .bytes_written] | sort | is([4, 12])
#include "field.h"

static int calls[4];

int main(void) {
  struct field old, new;
  field_init(&old, 100);
  field_init(&new, 100);
  double *extra = checked(80);
  clear(extra, 10);
  clear(forcing, 100);
  for (int step = 0; step < 3; step++) relax(&new, &old);
  return calls[1]++;
}
