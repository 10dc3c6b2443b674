// Every way out of a loop, or round it, keeps the counts.
// also: -O0
// also: -O3
// also: portable
// expect: instrumented
#include <setjmp.h>
#include <stdlib.h>

int returned[100], jumped[10][10], skipped[100], broken[100], tail[100], chosen[90], other[90];
int once[10], never[10], again[50], tested[100], stepped[100], last[100], thrown[100], duff[100];

// expect: moves("returned"; 4 * (41 + 100); 4) and runs("returns"; 2; 141)
static int find(int wanted) {
  for (int i = 0; i < 100; i++) // @returns
    if (returned[i] == wanted) return i;
  return -1;
}

// expect: moves("jumped"; 0; 4 * 35) and runs("rows"; 1; 4) and runs("columns"; 4; 36)
static void leave_nest(void) {
  for (int i = 0; i < 10; i++)     // @rows
    for (int j = 0; j < 10; j++) { // @columns
      if (i == 3 && j == 5) goto out;
      jumped[i][j] = 1;
    }
out:;
}

// expect: moves("skipped"; 0; 4 * 25) and runs("continues"; 1; 100)
// expect: moves("broken"; 0; 4 * 31) and moves("tail"; 0; 4 * 30) and runs("breaks"; 1; 31)
static void skip_and_break(void) {
  for (int i = 0; i < 100; i++) { // @continues
    if (i % 4) continue;
    skipped[i] = i;
  }
  for (int i = 0;; i++) { // @breaks
    broken[i] = 1;
    if (i == 30) break;
    tail[i] = 1;
  }
}

// expect: moves("chosen"; 4 * 60; 4 * 90) and moves("other"; 0; 4 * 60)
static void fall_through(void) {
  for (int i = 0; i < 90; i++) {
    switch (i % 3) {
    case 0: chosen[i] = 1; // falls through
    case 1: chosen[i]++; break;
    default: continue;
    }
    other[i] = 1;
  }
}

// expect: moves("once"; 0; 4) and runs("once"; 1; 1)
// expect: moves("never"; 4; 0) and runs("never"; 1; 0)
// expect: moves("tested"; 4 * 20; 4 * 10) and runs("tests"; 1; 20)
// expect: moves("stepped"; 4 * 50; 0)
static void test_and_step(int zero) {
  int i = 0;
  do once[i] = 1; // @once
  while (i < zero);
  while (never[i]) never[i++] = 1; // @never
  do {                             // @tests
    if (i % 2) continue;
    tested[i] = 0;
  } while (!tested[++i] && i < 20);
  for (i = 0; i < 100; i += 2 + stepped[i])
    if (i % 4) continue;
}

// expect: moves("again"; 0; 4 * 50)
static void loop_by_goto(void) {
  int i = 0;
top:
  again[i] = i;
  if (++i < 50) goto top;
}

// expect: moves("duff"; 0; 4 * 11)
static void enter_midway(int *to, int count) {
  int rounds = (count + 3) / 4;
  switch (count % 4) {
  case 0:
    do {
      *to++ = 1;
    case 3: *to++ = 1;
    case 2: *to++ = 1;
    case 1: *to++ = 1;
    } while (--rounds);
  }
}

// expect: honest("thrown"; 0; 4 * 21)
static jmp_buf rescue;
static void throw_midway(void) {
  for (int i = 0; i < 100; i++) {
    thrown[i] = 1;
    if (i == 20) longjmp(rescue, 1);
  }
}

// expect: moves("last"; 0; 4 * 61) and runs("exits"; 1; 61)
int main(int argc, char **argv) {
  returned[40] = 7;
  if (find(7) + find(8) != 39) return 1;
  leave_nest();
  skip_and_break();
  fall_through();
  test_and_step(argc - 1);
  loop_by_goto();
  enter_midway(duff, 11);
  if (!setjmp(rescue)) throw_midway();
  for (int i = 0; i < 100; i++) { // @exits
    last[i] = 1;
    if (i == 60) exit(0);
  }
  return 1;
}
