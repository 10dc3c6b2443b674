// Arrays shared with a team, or private to each of its threads, add up in one row.
// expect: instrumented
#include <stdlib.h>

int kept[40];
#pragma omp threadprivate(kept)
int *buffer;
#pragma omp threadprivate(buffer)

static void fill(int *v, int n) {
  for (int i = 0; i < n; i++) v[i] = i;
}

static void fill_together(int *v, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) v[i] = i;
}

int main(void) {
  // expect: moves("common"; 0; 4 * 200) and size("common"; 400)
  int common[100], scratch[30], seeded[20], counts[8];
  fill_together(common, 100);
#pragma omp parallel for
  for (int i = 0; i < 100; i++) common[i] = i;

  // expect: moves("local"; 0; 4 * 2 * 50) and moves("kept"; 0; 4 * 2 * 40)
  // expect: moves("mine"; 0; 4 * 2 * 60) and size("mine"; 4 * 2 * 60)
  // expect: moves("buffer"; 0; 4 * 2 * 70)
#pragma omp parallel
  {
    int local[50], *mine = malloc(60 * sizeof *mine);
    buffer = malloc(70 * sizeof *buffer);
    fill(local, 50), fill(kept, 40), fill(mine, 60), fill(buffer, 70);
#pragma omp barrier
    free(mine);
  }

  // expect: moves("scratch"; 0; 4 * 30 * (10 + 10))
#pragma omp parallel for private(scratch)
  for (int i = 0; i < 10; i++) fill(scratch, 30);
#pragma omp parallel
#pragma omp for private(scratch)
  for (int i = 0; i < 10; i++) fill(scratch, 30);

  // expect: moves("seeded"; 0; 4 * 20 * (1 + 10))
  fill(seeded, 20);
#pragma omp parallel for firstprivate(seeded)
  for (int i = 0; i < 10; i++) fill(seeded, 20);

  // expect: moves("counts"; 4 * 100; 4 * (8 + 100))
  fill(counts, 8);
#pragma omp parallel for reduction(+ : counts[:8])
  for (int i = 0; i < 100; i++) counts[i % 8]++;

  // expect: honest("summed"; 4 * 100; 4 * 100)
  int *summed = calloc(8, sizeof *summed);
#pragma omp parallel for reduction(+ : summed[:8])
  for (int i = 0; i < 100; i++) summed[i % 8]++;

  // expect: moves("each"; 0; 4 * 16 * 10)
#pragma omp parallel for
  for (int i = 0; i < 10; i++) {
    int each[16];
    fill(each, 16);
  }

  // expect: moves("lent"; 0; 4 * 100)
#pragma omp parallel
#pragma omp single
  {
    int lent[100];
    for (int i = 0; i < 10; i++)
#pragma omp task shared(lent)
      fill(lent + 10 * i, 10);
#pragma omp taskwait
  }
  return 0;
}
