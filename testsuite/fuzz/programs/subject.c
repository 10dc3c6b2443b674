/* A little of everything that a table or a segment can hold. */
#include <parlance.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { N = 1 << 18 };
struct body { double x, mass; int next; };
struct mesh { double *height; };
static double grid[64][64];
static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;

static struct mesh *new_mesh(void) {
  struct mesh *mesh = malloc(sizeof *mesh);
  mesh->height = calloc(N, sizeof *mesh->height);
  return mesh;
}

static double pull(const struct body *bodies, int i) { return bodies[bodies[i].next].mass; }

static void flux(struct mesh *mesh, struct body *bodies) {
#pragma omp parallel for
  for (int i = 0; i < N; i++) mesh->height[i] += pull(bodies, i);
#pragma omp parallel
  {
    pthread_mutex_lock(&guard);
    for (int i = 0; i < 64; i++) grid[i][3] += mesh->height[i];
    usleep(1000);
    pthread_mutex_unlock(&guard);
  }
}

int main(void) {
  struct mesh *bed = new_mesh();
  struct body *bodies = malloc(N * sizeof *bodies);
  for (int i = 0; i < N; i++) bodies[i] = (struct body){i, 1, (int)(i * 7919L % N)};
  parlance_phase("solve");
  for (int step = 0; step < 30; step++) flux(bed, bodies);
  parlance_phase(NULL);
  FILE *out = fopen("heights", "w");
  fwrite(bed->height, sizeof *bed->height, 100, out);
  free(bodies);
  return fclose(out);
}
