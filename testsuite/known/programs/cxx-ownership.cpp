// Names survive moves, factories, bases, nested members and containers of objects.
// flags: -std=c++17
// expect: instrumented
#include <cstdlib>
#include <memory>
#include <vector>

template <class T> T *allocate(std::size_t n) { return static_cast<T *>(std::malloc(n * sizeof(T))); }

struct Field {
  std::vector<double> values;
  explicit Field(int n) : values(n) {}
  double &operator[](int i) { return values[i]; }
  const double *begin() const { return values.data(); }
  const double *end() const { return values.data() + values.size(); }
};

struct Solver {
  Field pressure, velocity;
  int *marks;
  static int histogram[8];
  Solver() : pressure(10), velocity(20) { marks = allocate<int>(30); }
  void step() {
#pragma omp parallel for
    for (int i = 0; i < 30; i++) this->marks[i] = histogram[i % 8];
  }
};
int Solver::histogram[8];

struct Vec {
  float v[4];
  Vec &operator+=(const Vec &other) {
    for (int d = 0; d < 4; d++) v[d] += other.v[d];
    return *this;
  }
};

static void prepare(std::vector<int> &out) { out.resize(25); }

int main() {
  double sum = 0;
  // expect: moves("pressure.values"; 0; 80; 80) and moves("velocity.values"; 160; 0; 160)
  // expect: moves("marks"; 0; 120) and moves("histogram"; 120; 0)
  auto solver = std::make_unique<Solver>();
  for (int i = 0; i < 10; i++) solver->pressure[i] = i;
  for (double v : solver->velocity) sum += v;
  solver->step();
  // expect: moves("dvdx"; 0; 80) and moves("dvdy"; 0; 40)
  double *dvdx = allocate<double>(10);
  float *dvdy = allocate<float>(10);
  for (int i = 0; i < 10; i++) dvdx[i] = dvdy[i] = i;
  // expect: moves("prepared"; 100; 0; 100)
  std::vector<int> prepared;
  prepare(prepared);
  for (int v : prepared) sum += v;
  // expect: moves("donor"; 0; 160; 160)
  std::vector<int> donor(40);
  std::vector<int> heir = std::move(donor);
  for (int &v : heir) v = 1;
  // expect: moves("force"; 160; 160; 160) and moves("push"; 160; 0; 160)
  std::vector<Vec> force(10), push(10);
  for (int i = 0; i < 10; i++) force[i] += push[i];
  // expect: moves("sink"; 0; 160; 160) and moves("spring"; 160; 0; 160)
  std::vector<Vec> sink(10), spring(10);
  for (int i = 0; i < 10; i++) sink[i] = spring[i];
  // expect: moves("temporary"; 0; 3 * 80; 3 * 80) and size("temporary"; 80)
  for (int step = 0; step < 3; step++) {
    std::vector<double> temporary(10);
    for (auto &v : temporary) v = 1;
  }
  // expect: moves("ranged"; 0; 400; 400)
  std::vector<int> ranged(100);
#pragma omp parallel for
  for (auto it = ranged.begin(); it < ranged.end(); ++it) *it = 1;
  // expect: array("bits") | .exact == false or .bytes_written > 0
  std::vector<bool> bits(100);
  for (int i = 0; i < 100; i++) bits[i] = true;
  return sum < 0;
}
