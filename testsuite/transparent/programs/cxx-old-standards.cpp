// C++11 allows a constexpr function one statement, and its lambdas are never constant.
// flags: -std=c++11 -Wall -Wextra -pedantic -Werror -fno-exceptions -fno-rtti
#include <cstdio>
#include <valarray>
#include <vector>

constexpr int table[] = {1, 2, 3};
constexpr int sum(const int *v, int n) { return n ? v[n - 1] + sum(v, n - 1) : 0; }
static_assert(sum(table, 3) == 6, "");
struct Point { int x[2]; constexpr Point(const int *v) : x{v[0], v[1]} {} constexpr int at(int i) const { return x[i]; } };
static_assert(Point(table).at(1) == 2, "");
template <class T> struct Grid {
  T *cells; int n;
  explicit Grid(int n) : cells(new T[n * n]), n(n) { for (int i = 0; i < n * n; i++) cells[i] = T(i); }
  ~Grid() { delete[] cells; }
  T &operator()(int i, int j) { return cells[i * n + j]; }
  T *operator[](int i) { return cells + i * n; }
  static T *spare(int n) { return new T[n]; }
};

int main() {
  std::vector<int> v(3, 2);
  std::valarray<double> w(1.5, 3);
  Grid<float> f(2); Grid<long> l(3);
  auto pick = [&](int i) { return v[i] + sum(&v[0], i); };
  double total = 0;
  for (double x : w) total += x;
#pragma omp parallel for reduction(+ : total)
  for (std::vector<int>::iterator it = v.begin(); it < v.end(); ++it) total += *it + pick(1) + f(1, 1) + l[2][1];
  delete[] Grid<char>::spare(2);
  std::printf("%g %d\n", total, Point(&v[0]).at(1));
}
