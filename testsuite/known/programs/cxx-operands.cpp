// A library's call is counted only where it is known to move whole elements itself. Each case has
// its own type.
// expect: instrumented
#include <algorithm>
#include <bitset>
#include <complex>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

struct Body { double mass, x, y, z; };
struct Swapped { std::string name; int key; };
struct Copied { std::string name; int key; };
struct Assigned {
  int value;
  void operator=(const Assigned &other) { value = other.value; }
};
struct Term { int value, unused; };
static int operator+(int sum, const Term &term) { return sum + term.value; }
struct Made {
  int first, second;
  explicit Made(int value) { first = second = value; }
};

template <class T> static void clear(T *values) {
#pragma omp teams num_teams(1)
  values[0] = 0;
}

int left[8], right[8];
std::string names[2];

int main() {
  // expect: honest("left"; 32; 36) and honest("right"; 36; 32)
  left[0] = right[0];
  std::swap(left, right);
  // expect: honest("bodies"; 8; 0) and honest("sets"; 8; 0) and moves("waves"; 8; 0)
  std::vector<Body> bodies(4);
  std::function<double(const Body &)> massOf = [](const Body &body) { return body.mass; };
  std::vector<std::bitset<1024>> sets(2);
  std::vector<std::complex<double>> waves(4);
  double sum = massOf(bodies[1]) + sets[1].test(3) + waves[1].real();
  // expect: [array("swapped", "copied", "names").exact] | any | not
  std::vector<Swapped> swapped(2);
  std::swap(swapped[0], swapped[1]);
  std::vector<Copied> copied(2);
  Copied last;
  for (const Copied &one : copied) last = one;
  names[0] = "short";
  sum += names[0][1];
  // expect: honest("source"; 16; 0) and honest("target"; 0; 16) and honest("terms"; 16; 0)
  std::vector<Assigned> source(4), target(4);
  std::copy(source.begin(), source.end(), target.begin());
  std::vector<Term> terms(4);
  sum += std::accumulate(terms.begin(), terms.end(), 0);
  // expect: honest("made"; 0; 8)
  std::vector<Made> made;
  made.reserve(2);
  made.emplace_back(1);
  // expect: honest("seeds"; 16; 0)
  std::vector<unsigned> seeds(4);
#pragma omp parallel firstprivate(seeds) num_threads(1)
  sum++;
  // expect: honest("shorts"; 0; 2) and honest("floats"; 0; 4)
  std::vector<short> shorts(2);
  std::vector<float> floats(2);
  clear(shorts.data()), clear(floats.data());
  return sum < 0;
}
