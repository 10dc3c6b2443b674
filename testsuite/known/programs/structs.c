// Members count their own size, copies the whole struct's, and member arrays keep their names.
// expect: instrumented
#include <stdlib.h>

struct body { double x[3], mass; };
struct flags { unsigned low : 3, high : 5; int plain; };
struct node { struct node *next; long value; };
struct packet { long length; double payload[]; };
struct grid { int n; double *u, *v; struct { float *weight; } edge; };

struct { int count; double heat[100], flow[100]; } state;
struct grid world;

static double weigh(struct body b) { return b.mass; }
static struct body make(void) { return (struct body){{0}, 1}; }

static struct grid *new_grid(int n) {
  struct grid *g = malloc(sizeof *g);
  g->n = n;
  g->v = calloc(n, sizeof *g->v);
  g->edge.weight = calloc(n, sizeof(float));
  return g;
}

int main(void) {
  double sum = 0;
  // expect: moves("bodies"; 32 * 50 + 32 * 50; 32 * 50) and moves("copies"; 8 * 50; (32 + 24) * 50)
  struct body *bodies = malloc(50 * sizeof *bodies), *copies = malloc(50 * sizeof *copies);
  for (int i = 0; i < 50; i++) bodies[i] = make();
  for (int i = 0; i < 50; i++) copies[i] = bodies[i], sum += weigh(bodies[i]);
  for (struct body *b = copies; b < copies + 50; b++) {
    sum += b->mass;
    for (int d = 0; d < 3; d++) b->x[d] = 0;
  }

  // expect: array("marks") | .bytes_written >= 5 * 50 and .bytes_written <= 8 * 50
  struct flags *marks = calloc(50, sizeof *marks);
  for (int i = 0; i < 50; i++) marks[i].high = 1, marks[i].plain = 1;

  // expect: moves("nodes"; 16 * 50; 8 * 49) and runs("chase"; 1; 50)
  struct node *nodes = calloc(50, sizeof *nodes);
  for (int i = 0; i < 49; i++) nodes[i].next = &nodes[i + 1];
  for (struct node *n = nodes; n; n = n->next) sum += n->value; // @chase

  // expect: moves("packet"; 0; 8 + 8 * 50)
  struct packet *packet = malloc(sizeof *packet + 50 * sizeof(double));
  packet->length = 50;
  for (int i = 0; i < 50; i++) packet->payload[i] = i;

  // expect: moves("state.heat"; 8 * 100; 0) and moves("state.flow"; 0; 8 * 100)
  // expect: size("state.heat"; 800)
  for (int i = 0; i < 100; i++) state.flow[i] = state.heat[i];

  // expect: moves("world.u"; 0; 8 * 70)
  world.n = 70;
  world.u = malloc(world.n * sizeof *world.u);
  for (int i = 0; i < world.n; i++) world.u[i] = i;

  // expect: moves("v"; 8 * 80; 0)
  // expect: moves("edge.weight"; 0; 4 * 80)
  struct grid *fine = new_grid(80);
  for (int i = 0; i < fine->n; i++) fine->edge.weight[i] = fine->v[i];
  return sum < 0;
}
