// Allocates while exceptions unwind the same frames.
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

struct Guard {
  long &total;
  ~Guard() { total += static_cast<long>(std::string(100, 'x').size()); }
};

__attribute__((noinline)) void descend(int depth, long &total) {
  Guard guard{total};
  if (!depth) throw std::runtime_error(std::string(50, 'y'));
  descend(depth - 1, total);
}

int main() {
  long total = 0;
  std::vector<double> values(1 << 18);
  for (int i = 0; i < 2000; i++) try {
      descend(i % 10, total);
    } catch (const std::exception &) {
      values[i]++;
    }
  std::printf("%ld %.0f\n", total, values[7]);
}
