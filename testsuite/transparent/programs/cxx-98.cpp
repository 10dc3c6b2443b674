// C++98 has no auto, nullptr or constexpr for a probe to use.
// flags: -std=c++98
#include <cstdio>
#include <vector>

static int total(const std::vector<int> &v) {
  int sum = 0;
  for (std::vector<int>::const_iterator it = v.begin(); it != v.end(); ++it) sum += *it;
  return sum;
}
static int twice(const std::vector<int> &v) { return 2 * total(v); }

int main() {
  std::vector<int> a(3, 1), b(4, 2);
  std::printf("%d\n", twice(a) + b[1]);
}
