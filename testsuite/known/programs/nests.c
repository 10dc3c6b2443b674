// Nests in which the array behind an access changes, or the work is done through calls.
// also: -O3
// expect: instrumented
#include <stdlib.h>

struct level { int n; double *u; struct level *coarser; };
struct item { struct item *next; long value; };
struct csr { int *start, *column; };

int small[10], large[1000], plane[10][10], visited[100], limit[10], signs[100], tail[100];

static inline void scale(int *v, int n) {
  for (int i = 0; i < n; i++) v[i] *= 2;
}
static int *pick(int i) { return i % 5 ? large : small; }
static void apply(void (*f)(int *, int), int *v) { f(v, 10); }
static int search(const int *v, int n, int wanted) {
  int low = 0;
  while (n - low > 1) { // @search
    int middle = (low + n) / 2;
    if (v[middle] > wanted) n = middle;
    else low = middle;
  }
  return low;
}

int main(void) {
  long sum = 0;
  // expect: moves("small"; 4 * (20 + 10); 4 * (20 + 10)) and moves("large"; 4 * 80; 4 * 80)
  for (int i = 0; i < 100; i++) pick(i)[i % 10]++;
  apply(scale, small);
  // expect: moves("plane"; 400; 400)
  for (int i = 0; i < 10; i++) scale(plane[i], 10);
  // expect: moves("sorted"; 4 * 6 * 10; 0) and runs("search"; 10; 60)
  int *sorted = calloc(64, sizeof *sorted);
  for (int i = 0; i < 10; i++) sum += search(sorted, 64, i - 5);

  // expect: moves("fine.u"; 0; 8 * 40) and moves("coarse.u"; 0; 8 * 20)
  struct level coarse = {20, malloc(160), NULL}, fine = {40, malloc(320), &coarse};
  for (struct level *l = &fine; l; l = l->coarser)
    for (int i = 0; i < l->n; i++) l->u[i] = 0;

  // expect: moves("wide"; 0; 4 * 30) and moves("slim"; 0; 4 * 10)
  int *wide = malloc(400), *slim = malloc(400), *both[] = {wide, slim};
  for (int i = 0; i < 40; i++) both[i % 4 == 0][i] = 1;

  // expect: moves("evens"; 0; 4 * 5 * 8) and moves("odds"; 0; 4 * 4 * 8)
  int *evens = malloc(32), *odds = malloc(32);
#pragma omp parallel for
  for (int i = 0; i < 9; i++) {
    int *row = i % 2 ? odds : evens;
    for (int j = 0; j < 8; j++) row[j] = 1;
  }

  // expect: [.arrays[] | select(.size_bytes == 16 * 30) | .bytes_read, .bytes_written] | is([480, 480])
  struct item *head = NULL;
  for (int i = 0; i < 30; i++) {
    struct item *item = malloc(sizeof *item);
    item->next = head, item->value = i;
    head = item;
  }
  for (struct item *item = head; item; item = item->next) sum += item->value;

  // expect: moves("start"; 4 * (10 + 30 + 10); 4 * 11) and moves("column"; 4 * 30; 0)
  struct csr m = {malloc(44), calloc(30, 4)};
  for (int i = 0; i <= 10; i++) m.start[i] = 3 * i;
  for (int i = 0; i < 10; i++)
    for (int k = m.start[i]; k < m.start[i + 1]; k++) sum += m.column[k];

  // expect: moves("visited"; 0; 4 * 34) and runs("skipping"; 1; 34)
  for (int i = 0; i < 100; i++) visited[i] = 1, i += 2; // @skipping
  // expect: moves("tail"; 0; 4 * 100) and moves("signs"; 4 * 100; 0)
  for (int i = 0, n = 0; i < 100; i++) tail[n++] = signs[99 - i];
  // expect: moves("limit"; 0; 4 * 10) and runs("wrapping"; 1; 10)
  for (unsigned char c = 250; c != 4; c++) limit[c % 10] = 1; // @wrapping
  return sum < 0;
}
