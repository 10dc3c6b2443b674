// Every form of worksharing loop counts each iteration once, and each team once.
// also: -O0
// also: portable
// expect: instrumented
enum { N = 100 };
int dealt[N], guided[N], plane[10][10], orphan[N], lanes[N], both[N], inner[N], turns[N];
int tasked[N], alone[N], down[N], walked[N], nested[10][10], generic[N], final[N], few[N];

// expect: moves("orphan"; 0; 4 * 200) and happens("orphan"; "for"; 2)
static void share(void) {
#pragma omp for // @orphan
  for (int i = 0; i < N; i++) orphan[i] = i;
}

int main(int argc, char **argv) {
  // expect: moves("dealt"; 0; 4 * 300) and happens("dealt"; "parallel for"; 3)
  // expect: runs("dealing"; 3; 300)
  for (int step = 0; step < 3; step++)
#pragma omp parallel for schedule(dynamic, 7) // @dealt
    for (int i = 0; i < N; i++) dealt[i] = i; // @dealing

  // expect: happens("team"; "parallel"; 1) and happens("guided"; "for"; 1)
  // expect: moves("guided"; 0; 4 * 50) and runs("guiding"; 1; 100)
  // expect: moves("inner"; 0; 4 * 100) and happens("inner"; "for simd"; 1)
  // expect: moves("tasked"; 0; 4 * 100) and happens("tasked"; "taskloop"; 1)
#pragma omp parallel // @team
  {
#pragma omp for schedule(guided) nowait // @guided
    for (int i = 0; i < N; i++) {       // @guiding
      if (i % 2) continue;
      guided[i] = i;
    }
    share();
#pragma omp for simd // @inner
    for (int i = 0; i < N; i++) inner[i] = i;
#pragma omp single
#pragma omp taskloop grainsize(10) // @tasked
    for (int i = 0; i < N; i++) tasked[i] = i;
  }
  share();

  // expect: moves("plane"; 0; 4 * 100) and loop("collapsed").iterations == 100
#pragma omp parallel for collapse(2)
  for (int i = 0; i < 10; i++)
    for (int j = 0; j < 10; j++) plane[i][j] = 1; // @collapsed

  // expect: moves("lanes"; 4 * 25; 4 * 100) and runs("lanes"; 1; 100)
#pragma omp simd
  for (int i = 0; i < N; i++) lanes[i] = i < 25 ? lanes[i] : 0; // @lanes

  // expect: moves("both"; 0; 4 * 100) and happens("both"; "parallel for simd"; 1)
#pragma omp parallel for simd // @both
  for (int i = 0; i < N; i++) both[i] = i;

  // expect: moves("turns"; 4 * 99; 4 * 99) and happens("turn"; "ordered"; 99)
#pragma omp parallel for ordered schedule(static, 1)
  for (int i = 1; i < N; i++) {
#pragma omp ordered // @turn
    turns[i] = turns[i - 1] + 1;
  }

  // expect: moves("alone"; 0; 4 * 100) and happens("alone"; "parallel for"; 1)
#pragma omp parallel for if (argc > 5) // @alone
  for (int i = 0; i < N; i++) alone[i] = i;

  // expect: moves("down"; 0; 4 * 34) and moves("walked"; 0; 4 * 100)
#pragma omp parallel for num_threads(3)
  for (int i = N - 1; i >= 0; i -= 3) down[i] = i;
#pragma omp parallel for
  for (int *p = walked; p < walked + N; p++) *p = 1;

  // expect: moves("few"; 0; 4) and runs("few"; 2; 1)
  for (int n = 0; n < 2; n++)
#pragma omp parallel for
    for (int i = 0; i < n; i++) few[i] = 1; // @few

  // expect: moves("nested"; 0; 4 * 100) and happens("nested"; "parallel for"; 10)
#pragma omp parallel for
  for (int i = 0; i < 10; i++)
#pragma omp parallel for // @nested
    for (int j = 0; j < 10; j++) nested[i][j] = 1;

  // expect: moves("generic"; 0; 4 * 100)
#pragma omp parallel loop
  for (int i = 0; i < N; i++) generic[i] = i;

  // expect: moves("final"; 4 * 100; 0)
  int last = 1;
#pragma omp parallel for default(none) shared(final) lastprivate(last)
  for (int i = 0; i < N; i++) last = final[i];
  return last;
}
