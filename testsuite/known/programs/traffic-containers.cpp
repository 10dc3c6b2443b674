// Standard containers behind accessors, range-for and templates are named and counted like plain arrays.
// expect: instrumented
// expect: moves("energy_"; 8 * 2000 * 4; 8 * 2000 * 3; 8 * 2000)
// expect: moves("volume_"; 8 * 2000 * 3; 8 * 2000; 8 * 2000)
// expect: moves("weights"; 4 * 300 * 2; 4 * 300; 4 * 300)
// expect: moves("raw"; 4 * 50; 4 * 50)
// expect: array("energy_").size_bytes == 8 * 2000
#include <cstdio>
#include <memory>
#include <vector>

class Domain {
public:
  explicit Domain(int n) : n_(n), volume_(n) { energy_.resize(n); }
  double &energy(int i) { return energy_[i]; }
  double &volume(int i) { return volume_[i]; }
  int size() const { return n_; }

private:
  int n_;
  std::vector<double> volume_, energy_;
};

template <class Range> double sum_of(const Range &range) {
  double sum = 0;
  for (auto value : range) sum += value;
  return sum;
}

int main() {
  Domain domain(2000);
  for (int i = 0; i < domain.size(); i++) domain.volume(i) = i;
  for (int step = 0; step < 3; step++) {
#pragma omp parallel for
    for (int i = 0; i < domain.size(); i++) domain.energy(i) += domain.volume(i);
  }
  double sum = 0;
  for (int i = 0; i < domain.size(); i++) sum += domain.energy(i);

  std::vector<float> weights(300);
  for (float &w : weights) w = 2;
  sum += sum_of(weights) + sum_of(weights);

  std::unique_ptr<int[]> raw(new int[50]);
  for (int i = 0; i < 50; i++) raw[i] = i;
  for (int i = 0; i < 50; i++) sum += raw[i];
  std::printf("%.0f\n", sum);
}
