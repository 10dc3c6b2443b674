// Loops over containers that compilers vectorise, each on a line of its own.
#include <array>
#include <memory>
#include <vector>

struct Domain {
  std::vector<double> energy_, volume_;
  double &energy(int i) { return energy_[i]; }
  double &volume(int i) { return volume_[i]; }
};

struct Matrix {
  float *data;
  long columns;
  float &operator()(long i, long j) { return data[i * columns + j]; }
  float get(long i) const { return data[i]; }
};

void add(std::vector<double> &a, const std::vector<double> &b) {
  for (std::size_t i = 0; i < a.size(); i++) a[i] += b[i];
}

void scale(std::vector<float> &values) {
  for (float &value : values) value *= 2;
}

int total(const std::vector<int> &values) {
  int sum = 0;
  for (auto it = values.begin(); it != values.end(); ++it) sum += *it;
  return sum;
}

void bump(std::array<int, 1024> &counts, std::unique_ptr<int[]> &more) {
  for (int i = 0; i < 1024; i++) counts[i] += more[i];
}

void expand(Domain &domain, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) domain.energy(i) += domain.volume(i);
}

void add(Matrix &a, Matrix &b, long n) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) a(i, j) += b(i, j);
}

void copy(Matrix &a, const Matrix &b, long n) {
  for (long i = 0; i < n; i++) a(0, i) = 2 * b.get(i);
}

struct Pair {
  float x, y;
  Pair operator+(const Pair &other) const { return {x + other.x, y + other.y}; }
};

void add(Pair *__restrict sums, const Pair *a, const Pair *b, long n) {
  for (long i = 0; i < n; i++) sums[i] = a[i] + b[i];
}

void brighten(unsigned char *pixels, long n) {
  auto at = [=](long i) -> unsigned char & { return pixels[i]; };
  for (long i = 0; i < n; i++) at(i) += 1;
}
