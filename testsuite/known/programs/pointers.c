// Pointers that walk, start outside their array or change inside a nest still find it.
// also: -O0
// also: -O3
// also: portable
// expect: instrumented
#include <stdlib.h>

static void copy_text(char *to, const char *from) {
  while ((*to++ = *from++)) {}
}

static void fill_from_one(double *v, int n) {
  for (int i = 1; i <= n; i++) v[i] = i;
}

static void exchange(double **a, double **b) {
  double *held = *a;
  *a = *b, *b = held;
}

static double *current;
static void choose(double *next) { current = next; }
static int get(const int *v, int i) { return v[i]; }
static int sum_halves(const int *v, int n) {
  return n == 1 ? *v : sum_halves(v, n / 2) + sum_halves(v + n / 2, n - n / 2);
}

double before[100], based[100], after[100];

int main(void) {
  // expect: moves("from"; 51; 50) and moves("to"; 0; 51)
  char *from = calloc(100, 1), *to = malloc(100);
  for (char *p = from + 50; p != from;) *--p = 'x';
  copy_text(to, from);

  // expect: moves("fortran"; 0; 8 * 100)
  double *fortran = malloc(100 * sizeof *fortran);
  fill_from_one(fortran - 1, 100);
  // expect: moves("based"; 0; 8 * 100) and moves("before"; 0; 8) and moves("after"; 0; 8)
  before[0] = after[0] = 1;
  fill_from_one(based - 1, 100);
  // expect: moves("backward"; 0; 4 * 64)
  int *backward = malloc(64 * sizeof *backward), *end = backward + 64;
  for (int i = 1; i <= 64; i++) end[-i] = i;

  // expect: moves("ping"; 8 * 200; 8 * 100) and moves("pong"; 8 * 100; 8 * 200)
  double *ping = calloc(100, sizeof *ping), *pong = calloc(100, sizeof *pong);
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < 100; i++) pong[i] = ping[i];
    exchange(&ping, &pong);
  }

  // expect: moves("tick"; 0; 8 * 6) and moves("tock"; 0; 8 * 5)
  double *tick = malloc(800), *tock = malloc(800);
  for (int i = 0; i < 11; i++) {
    tick[i] = 1;
    double *held = tick;
    tick = tock, tock = held;
  }

  // expect: moves("early"; 0; 8 * 31) and moves("late"; 0; 8 * 69)
  double *early = malloc(800), *late = malloc(800);
  choose(early);
  for (int i = 0; i < 100; i++) {
    current[i] = 1;
    if (i == 30) choose(late);
  }

  // expect: moves("low"; 0; 4 * 40) and moves("high"; 0; 4 * 60)
  int *low = malloc(400), *high = malloc(400), *cursor = low;
  for (int i = 0; i < 100; i++) {
    if (i == 40) cursor = high;
    *cursor++ = i;
  }

  // expect: moves("red"; 0; 4 * 200) and moves("black"; 0; 4 * 100)
  int *red = malloc(400), *black = malloc(400), *colours[2] = {red, black};
  for (int step = 0; step < 3; step++)
    for (int i = 0; i < 100; i++) colours[step % 2][i] = i;

  // expect: moves("often"; 4 * 200; 0) and moves("seldom"; 4 * 10; 0)
  int *often = calloc(100, 4), *seldom = calloc(100, 4), sum = 0;
  for (int i = 0; i < 100; i++) sum += get(often, i) + get(i < 10 ? seldom : often, i);
  for (int i = 0; i < 10; i++) sum += get(often, i);

  // expect: moves("halved"; 4 * 100; 0)
  int *halved = calloc(100, 4);
  sum += sum_halves(halved, 100);

  // expect: moves("plane"; 0; 8 * 200) and size("plane"; 8 * 200)
  // expect: array("plane") | [.element_size, .elements] | is([8, 200])
  double(*plane)[20] = malloc(10 * sizeof *plane);
  for (int i = 0; i < 10; i++)
    for (int j = 0; j < 20; j++) plane[i][j] = 1;
  return sum;
}
