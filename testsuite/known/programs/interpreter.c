// A function that dispatches by computed goto runs clean, and its bytes are unknown, unless --exact.
// run: default
// run: --exact
// also: -O0
// expect: instrumented
// expect: if is_exact_run then moves("cells"; 8 * 7e5; 8 * 7e5 + 8) and moves("code"; 8e5 + 1; 0) else array("cells") | [.bytes_read, .exact] | is([null, false]) end
// expect: is_exact_run or (array("cells").inexact_because | test("interpret .*computed goto.*--exact"))
// What it calls is counted as ever.
// expect: moves("journal"; 0; 4 * 1000)
// expect: answers("bytes_written of journal while main and interpret and note"; 4 * 1000)
// expect: moves("apart"; 0; 2 * 16)
static const unsigned char code[] = {0, 1, 2, 3, 4, 5, 6, 7};
static long cells[8];
static int journal[16];
static short apart[16];

__attribute__((noinline)) static void note(int turn) { journal[turn % 16] = turn; }

__attribute__((noinline)) static int interpret(int turns) {
  static const void *const labels[] = {&&a, &&b, &&c, &&d, &&e, &&f, &&g, &&again};
  int next = 0;
#define DISPATCH goto *labels[code[next++]]
  DISPATCH;
a: cells[0]++; DISPATCH;
b: cells[1]++; DISPATCH;
c: cells[2]++; DISPATCH;
d: cells[3]++; DISPATCH;
e: cells[4]++; DISPATCH;
f: cells[5]++; DISPATCH;
g: cells[6]++; DISPATCH;
again:
  if (turns % 100 == 0) note(turns);
  next = 0;
  if (--turns) DISPATCH;
  return code[0];
}

int main(void) {
  for (int i = 0; i < 16; i++) apart[i] = i;
  cells[7] = 0;
  return interpret(100000);
}
