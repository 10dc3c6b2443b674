// A function with a loop and small callees still builds its result in place.
#include <cstdio>

struct Row {
  int cells[64] = {};
  const Row *home = this;
  Row() = default;
  Row(const Row &) { std::puts("copied"); }
  int &at(int index) { return cells[index]; }
};

int weights[4] = {1, 2, 3, 4};

inline int weight(int index) { return weights[index % 4]; }

__attribute__((noinline)) Row squares(int count) {
  Row row;
  for (int i = 0; i < count; i++) row.at(i) = weight(i) * i * i;
  return row;
}

int main(int argc, char **) {
  Row row = squares(40 + argc);
  std::printf("%d %d\n", row.at(40), row.home == &row);
}
