/* Each `keeps` names the array that the profile must place on its line, and its element type. Those
 * marked `also without source` must be found from the code and DWARF alone. */
#include <stdlib.h>
#include <string.h>

enum { N = 1 << 15 };

struct mesh {
  int cells;
  float *height;
};

typedef struct {
  long rows;
  double *data;
} matrix;

struct particle {
  double x, mass;
};

unsigned keys[N];                   // keeps keys: unsigned int, also without source
static struct particle swarm[N][2]; // keeps swarm: struct particle, also without source
struct {
  int count;
  double low[N], high[N];
} bounds; // keeps bounds.high: double, also without source
double *shared, *spare;

void use(void *memory);

#define MAKE(pointer, count) ((pointer) = malloc((count) * sizeof *(pointer)))

static void *checked(size_t bytes) {
  void *p = malloc(bytes);
  if (!p) abort();
  return p;
}

__attribute__((noinline)) static double *new_vector(int n) {
  double *v = checked(n * sizeof *v);
  for (int i = 0; i < n; i++) v[i] = 1;
  return v;
}

__attribute__((noinline)) void give(int **out, int n) { *out = checked(n * sizeof **out); }

__attribute__((noinline)) void mesh_start(struct mesh *mesh) {
  mesh->height = checked(N * sizeof(float)); // keeps sea.height: float
}

static matrix *new_matrix(long rows) {
  matrix *m = checked(sizeof *m);
  m->rows = rows;
  m->data = calloc(rows, sizeof(double));
  return m;
}

static void start_spare(void) {
  double *fresh = malloc(N * sizeof *fresh); // keeps spare: double
  spare = fresh;
}

int main(void) {
  start_spare();
  static float history[4 * N];      // keeps history: float, also without source
  double *pressure = new_vector(N); // keeps pressure: double, also without source
  double *density = new_vector(N);  // keeps density: double, also without source
  shared = new_vector(N);           // keeps shared: double, also without source
  struct mesh land, sea;
  land.height = (float *)checked(4 * N); // keeps land.height: float, also without source
  mesh_start(&sea);
  int *given;
  give(&given, N);             // keeps given: int
  matrix *lhs = new_matrix(N); // keeps lhs.data: double
  int **rows = checked(N * sizeof *rows);
  use(rows);
  for (int i = 0; i < 3; i++) rows[i] = checked(N * sizeof **rows); // keeps rows[]: int
  float *aligned, *by_macro;
  if (posix_memalign((void **)&aligned, 64, N * sizeof *aligned)) abort(); // keeps aligned: float
  MAKE(by_macro, N);                                                       // keeps by_macro: float
  char *left = malloc(8 * N), *right = malloc(8 * N);                      // keeps right: char
  struct mesh listed = {N, malloc(N * sizeof(float))}; // keeps listed.height: float
  void *all[] = {keys,  swarm, &bounds, history, pressure, density, shared, &land,  &sea,
                 given, lhs,   rows,    aligned, by_macro, left,    right,  &listed};
  for (unsigned i = 0; i < sizeof all / sizeof *all; i++) use(all[i]);
  use(pressure);
  use(density);
  return 0;
}
