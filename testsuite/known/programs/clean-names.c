// What clean code allocates has the name, the line and the size that probed code would give it.
// run: --budget 0.01
// run: --exact
// also: -O0
// also: -O2 -fno-optimize-sibling-calls -fno-inline
// also: portable
#include <stdlib.h>

#define APART __attribute__((noinline)) static

enum { OFTEN = 200000 };
struct mesh {
  double *height;
  int *marks;
};

static void use(void *block) { __asm__ volatile("" : : "r"(block) : "memory"); }

APART void *checked(size_t bytes) {
  void *block = malloc(bytes);
  if (!block) abort();
  return block;
}
static void *inlined(size_t bytes) { return checked(bytes); }
APART void *last_call(size_t bytes) { return checked(bytes); }
APART void into(float **place, size_t count) { *place = checked(count * sizeof **place); }

APART void build(struct mesh *mesh) {
  mesh->height = checked(800); // @height
  mesh->marks = inlined(400); // @marks
}

// Some calls come so late and so seldom that only the clean copy makes them.
// expect: [.arrays[].name] | sort | is(["(no array)", "direct", "handed", "late", "mesh.height", "mesh.marks", "tail", "wrapped"])
// expect: all(array("direct", "wrapped", "tail", "handed", "height", "marks"); .allocations | is(200000))
// expect: kept("direct"; "direct") and size("direct"; 104)
// expect: kept("wrapped"; "wrapped") and size("wrapped"; 200)
// expect: kept("tail"; "tail") and size("tail"; 304)
// expect: size("handed"; 4 * 150) and size("height"; 800) and size("marks"; 400)
// expect: kept("late"; "late") and size("late"; 1048576)
APART void step(int i) {
  char *direct = malloc(104); // @direct
  char *wrapped = inlined(200); // @wrapped
  char *tail = last_call(304); // @tail
  float *handed;
  struct mesh mesh;
  into(&handed, 150);
  build(&mesh);
  direct[0] = wrapped[0] = tail[0] = handed[0] = mesh.height[0] = mesh.marks[0] = 1;
  use(direct);
  if (i == OFTEN - 7) {
    char *late = inlined(1 << 20); // @late
    for (int k = 0; k < 1 << 20; k += 4096) late[k] = 1;
    use(late);
    free(late);
  }
  free(direct), free(wrapped), free(tail), free(handed), free(mesh.height), free(mesh.marks);
}

int main(void) {
  for (int i = 0; i < OFTEN; i++) step(i);
}
