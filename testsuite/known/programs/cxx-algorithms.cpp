// What the standard library does to an array is counted, or the array is marked.
// expect: instrumented
#include <algorithm>
#include <array>
#include <numeric>
#include <valarray>
#include <vector>

int filled[100], source[100], target[100], summed[100], sorted[100], mapped[100], traded[2];
int larger[100];

int main() {
  // expect: moves("filled"; 0; 400 + 40)
  std::fill(filled, filled + 100, 1);
  std::fill_n(filled, 10, 2);
  // expect: moves("source"; 400 + 40; 0) and moves("target"; 0; 400 + 40)
  std::copy(source, source + 100, target);
  std::copy_n(source, 10, target);
  // expect: honest("summed"; 400; 400)
  std::iota(summed, summed + 100, 0);
  int sum = std::accumulate(summed, summed + 100, 0);
  // expect: array("sorted").exact | not
  for (int i = 0; i < 100; i++) sorted[i] = i * 7 % 100;
  std::sort(sorted, sorted + 100);
  // expect: moves("mapped"; 400; 400)
  std::transform(mapped, mapped + 100, mapped, [](int v) { return v + 1; });
  // expect: moves("fixed"; 0; 48)
  std::array<int, 12> fixed;
  fixed.fill(1);
  // expect: honest("traded"; 80; 80)
  for (int i = 0; i < 10; i++) std::swap(traded[0], traded[1]);
  // expect: honest("larger"; 400; 0)
  for (int i = 0; i < 100; i++) sum += std::max(larger[i], 1);
  // expect: moves("pushed"; 0; 400)
  std::vector<int> pushed;
  pushed.reserve(100);
  for (int i = 0; i < 50; i++) pushed.push_back(i), pushed.emplace_back(i);
  // expect: array("grown") | .bytes_written >= 400 and .size_bytes >= 400
  std::vector<int> grown;
  for (int i = 0; i < 100; i++) grown.push_back(i);
  // expect: moves("refilled"; 0; 400; 400)
  std::vector<int> refilled(100);
  std::fill(refilled.begin(), refilled.end(), 3);
  // expect: honest("original"; 400; 400) and honest("duplicate"; 4; 400)
  std::vector<int> original(100, 1), duplicate = original;
  sum += duplicate[5];
  // expect: honest("scaled"; 808; 1600)
  std::valarray<double> scaled(1.0, 100);
  scaled *= 2;
  return sum + scaled[3] < 0;
}
