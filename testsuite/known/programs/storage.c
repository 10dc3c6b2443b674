// Static, stack and mapped arrays are found, and a reused address gets its new name.
// also: -O0
// also: portable
// expect: instrumented
#include <alloca.h>
#include <stdlib.h>
#include <sys/mman.h>

static const short table[8] = {1, 2, 3, 4, 5, 6, 7, 8};
_Thread_local int own[32];

static void fill(int *v, int n) {
  for (int i = 0; i < n; i++) v[i] = i;
}

// expect: moves("memo"; 4 * 30; 4 * 30) and size("memo"; 4 * 16) and kept("memo"; "memo")
static int remember(int i) {
  static int memo[16]; // @memo
  return memo[i % 16]++;
}

// expect: moves("varying"; 4 * 2; 4 * (10 + 30)) and size("varying"; 4 * 30)
static int vary(int n) {
  int varying[n];
  fill(varying, n);
  return varying[0];
}

// expect: moves("matrix"; 8; 8 * 35) and size("matrix"; 8 * 35)
static void clear(int rows, int columns, double m[rows][columns]) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) m[i][j] = 0;
}

// expect: moves("frame"; 4 * 5; 4 * 16 * 5)
static int recurse(int depth) {
  int frame[16];
  fill(frame, 16);
  return (depth ? recurse(depth - 1) : 0) + frame[1];
}

// expect: moves("former"; 0; 4 * 64) and moves("latter"; 0; 4 * 32)
static void one(void) { int former[64]; fill(former, 64); }
static void two(void) { int latter[64]; fill(latter, 32); }

int main(void) {
  int sum = vary(10) + vary(30) + recurse(4), rows = 5;
  for (int i = 0; i < 30; i++) sum += remember(i);
  double matrix[rows][7];
  clear(rows, 7, matrix);
  sum += matrix[1][1];
  one(), two();
  // expect: moves("table"; 2 * 80; 0)
  for (int i = 0; i < 80; i++) sum += table[i % 8];
  // expect: moves("own"; 0; 4 * 32)
  fill(own, 32);
  // expect: moves("inner"; 4 * 10; 4 * 200) and size("inner"; 4 * 20)
  for (int step = 0; step < 10; step++) {
    int inner[20];
    for (int i = 0; i < 20; i++) inner[i] = i;
    sum += inner[step];
  }
  // expect: moves("mapped"; 0; 4 * 2048) and size("mapped"; 8192)
  int *mapped = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  fill(mapped, 2048);
  munmap(mapped, 8192);
  // expect: moves("pushed"; 0; 4 * 40)
  int *pushed = alloca(40 * sizeof *pushed);
  fill(pushed, 40);
  // expect: moves("old"; 0; 4 * 300) and moves("young"; 0; 4 * 150) and size("old"; 400)
  for (int step = 0; step < 3; step++) {
    int *old = malloc(400);
    for (int i = 0; i < 100; i++) old[i] = i;
    free(old);
    int *young = malloc(400);
    for (int i = 0; i < 50; i++) young[i] = i;
    free(young);
  }
  return sum < 0;
}
