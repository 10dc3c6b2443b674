// A helper that is given a member counts for that member, and not for a field of the same name.
// expect: field_moves("bodies"; "colour.x"; 400; 400) and field_moves("bodies"; "x"; 0; 800)
// Where several members have its type, the row names them all, and the rows beside it are marked.
// expect: field_moves("bodies"; "(position or velocity).x"; 1600; 0)
// expect: field("bodies"; "position.x") | .bytes_written == 800 and (.exact | not)
#include <stdlib.h>

struct vector {
  double x, y;
};

typedef struct {
  float x, y;
} hue;

struct body {
  double x;
  struct vector position, velocity;
  hue colour;
};

__attribute__((noinline)) static double along(const struct vector *v) { return v->x; }
__attribute__((noinline)) static float tint(const hue *h) { return h->x; }

int main(void) {
  struct body *bodies = calloc(100, sizeof *bodies);
  double sum = 0;
  for (int i = 0; i < 100; i++) bodies[i].x = bodies[i].position.x = bodies[i].colour.x = i;
  for (int i = 0; i < 100; i++)
    sum += along(&bodies[i].position) + along(&bodies[i].velocity) + tint(&bodies[i].colour);
  return sum < 0;
}
