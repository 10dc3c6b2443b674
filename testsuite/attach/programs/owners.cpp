// Containers that a class owns, which the work reaches only through references.
#include "Eigen/src/storage.h"

#include <cstdio>
#include <memory>
#include <unistd.h>
#include <vector>

class Table {
  std::vector<int> cells = std::vector<int>(1 << 22, 1);

public:
  int at(size_t i) const { return cells[i]; }
};

struct Grid {
  Table kinds;
  Eigen::Storage levels{new double[1 << 22]()};
  std::vector<double> mass = std::vector<double>(1 << 22, 1.0);
  std::unique_ptr<float[]> speed{new float[1 << 22]()};
};

__attribute__((noinline)) static double gather(const Grid &grid) {
  double sum = 0;
  for (size_t i = 0; i < grid.mass.size(); i++) sum += grid.mass[i * 4099 & ((1 << 22) - 1)];
  for (size_t i = 0; i < grid.mass.size(); i++) sum += grid.speed[i * 4099 & ((1 << 22) - 1)];
  for (size_t i = 0; i < grid.mass.size(); i++) sum += grid.kinds.at(i * 4099 & ((1 << 22) - 1));
  for (size_t i = 0; i < grid.mass.size(); i++) sum += grid.levels.m_data[i * 4099 & ((1 << 22) - 1)];
  return sum;
}

int main() {
  Grid world;
  std::fclose(std::fopen("ready", "w"));
  double sum = 0;
  while (access("stop", F_OK)) sum += gather(world);
  return sum < 0;
}
