// C2x puts attributes and labels in new places, and gcc and Clang know different parts of it.
// flags: -std=gnu2x
#include <stdbool.h>
#include <stdio.h>
#include <tgmath.h>

[[nodiscard]] static bool has(const int v[static 2], int, int wanted) {
  for (int i = 0; i < 2; i++) {
    if (v[i] != wanted) goto next;
    return true;
  next:
  }
  return false;
}

int main(void) {
  [[maybe_unused]] int v[3] = {0b11, 1'000};
  float roots[2] = {4, 9};
  switch (v[0]) {
  case 3:
    int w[200] = {};
    v[2] = has(w, 0, 0);
    [[fallthrough]];
  default: v[2] += has(v, 0, 3);
  }
  for (int i = 0; i < 2; i++) roots[i] = sqrt(roots[i]) + pow(roots[i], 2);
  printf("%d %g\n", v[2], roots[1]);
  return 0;
}
