// The same for containers and members that clean code allocates.
// run: --budget 0.01
// run: --exact
// also: -O0
#include <memory>
#include <vector>

constexpr int OFTEN = 100000;
static void use(void *block) { __asm__ volatile("" : : "r"(block) : "memory"); }

struct Grid {
  explicit Grid(int n) : cells(new double[n]), flags(n) {}
  ~Grid() { delete[] cells; }
  double *cells;
  std::vector<char> flags;
};

static std::vector<int> make(int n) {
  std::vector<int> made(n);
  return made;
}

// A sample may fall on the one block that the C++ library allocates for itself.
// expect: [.arrays[] | select(.allocations > 1).name] | sort | is(["coarse.cells", "coarse.flags", "fine.cells", "fine.flags", "owned", "result", "values"])
// expect: all(.arrays[] | select(.allocations > 1); .allocations | is(100000))
// expect: size("values"; 400) and size("result"; 200) and size("owned"; 240)
// expect: size("fine.cells"; 1600) and size("coarse.cells"; 800) and size("coarse.flags"; 100)
// expect: kept("values"; "values") and kept("result"; "result")
__attribute__((noinline)) static void step() {
  std::vector<float> values(100); // @values
  std::vector<int> result = make(50); // @result
  std::unique_ptr<long[]> owned(new long[30]);
  Grid fine(200);
  Grid coarse(100);
  values[0] = result[0] = owned[0] = fine.cells[0] = coarse.cells[0] = 1;
  fine.flags[0] = coarse.flags[0] = 1;
  for (void *block : std::initializer_list<void *>{values.data(), result.data(), owned.get(), fine.cells, coarse.cells, fine.flags.data(), coarse.flags.data()})
    use(block);
}

int main() {
  for (int i = 0; i < OFTEN; i++) step();
}
