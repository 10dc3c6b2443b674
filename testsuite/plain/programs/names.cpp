// As names.c, for containers, constructors and namespaces.
#include <memory>
#include <vector>

extern "C" void use(void *memory);
constexpr int N = 1 << 15;

namespace physics {
double table[N]; // keeps physics::table: double, also without source
}

struct Cache {
  static inline float lines[N]; // keeps Cache::lines: float, also without source
};

class Domain {
public:
  explicit Domain(int n) : volume_(n), raw_(new int[n]) { allocate(n); }
  void allocate(int n) { energy_.resize(n); }
  __attribute__((noinline)) void grow(int n) {
    later_.resize(n); // keeps domain.later_: float
  }

private:
  std::vector<double> volume_, energy_;
  std::vector<float> later_;
  int *raw_;
};

static std::vector<double> ramp(int n) {
  std::vector<double> values(n);
  for (int i = 0; i < n; i++) values[i] = i;
  return values;
}

int main() {
  Domain domain(N); // keeps domain.volume_: double; keeps domain.raw_: int
  domain.grow(N);
  std::vector<float> weights(N);             // keeps weights: float
  std::unique_ptr<int[]> owned(new int[N]);  // keeps owned: int
  auto made = std::make_unique<double[]>(N); // keeps made: double
  double *bare = new double[N];              // keeps bare: double, also without source
  std::vector<double> slope = ramp(N);       // keeps slope: double
  Domain *remote = new Domain(N);            // keeps remote.energy_: double
  std::vector<std::vector<int>> grid(2);
  for (int i = 0; i < 2; i++) grid[i].resize(N); // keeps grid[]: int
  for (void *memory : std::initializer_list<void *>{physics::table, Cache::lines, &domain, &weights,
                                                    &owned, &made, bare, &slope, remote, &grid})
    use(memory);
  use(bare);
}
