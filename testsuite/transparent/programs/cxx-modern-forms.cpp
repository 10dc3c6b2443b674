// Conversions, temporaries, packs and deduced types all notice when an expression is wrapped.
// flags: -std=c++20 -pthread
#include <algorithm>
#include <array>
#include <compare>
#include <complex>
#include <cstdio>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <ranges>
#include <source_location>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

static int copies, moves;
struct Loud {
  std::vector<int> v{1, 2, 3};
  Loud() = default;
  Loud(const Loud &o) : v(o.v) { copies++; }
  Loud(Loud &&o) noexcept : v(std::move(o.v)) { moves++; }
  Loud *operator&() = delete;
  template <class T> void operator,(T &&) = delete;
  auto operator<=>(const Loud &) const = default;
  explicit operator bool() const { for (int x : v) if (x) return true; return false; }
};
struct Pinned { int n[2]; Pinned(int k) : n{k, k} {} Pinned(Pinned &&) = delete; };
static Pinned pin(const int *v) { return Pinned(v[0]); }
static Loud make(int *v) { Loud l; for (int i = 0; i < 3; i++) { if (v[i] < 0) return l; l.v[i] = v[i]; } return l; }
static decltype(auto) first(std::vector<int> &v) { return v[0]; }
static auto twice(const int *v) { if (v[0]) return 2 * pin(v).n[1]; return 0; }
struct Base { virtual ~Base() = default; virtual int at(int) const = 0; int cells[4] = {1, 2, 3, 4}; };
struct Derived final : Base {
  std::unique_ptr<int[]> p; std::vector<double> w; const int &r; std::size_t n;
  Derived(int k) try : p(new int[k]()), w{1.0, 2.0}, r(cells[1]), n{4} { if (k > 9) throw std::length_error("k"); } catch (...) { copies += 100; }
  Derived() : Derived(3) {}
  int at(int i) const override { return cells[i] + p[i] + r; }
};
template <class... T> int total(const T &...c) { int s = 0; ((s += c[0] + std::accumulate(c.begin(), c.end(), 0)), ...); return s; }
template <class T> auto head(T &c) { if constexpr (std::is_pointer_v<T>) return c[0]; else if constexpr (requires { c.v; }) return c.v[1]; else return c.front(); }
template <class T, int N> struct Small { T x[N]; constexpr T dot(const Small &o) const { T s{}; for (int i = 0; i < N; i++) s += x[i] * o.x[i]; return s; } static inline T table[N]; };
template <class T> T scratch(T *v) { T held[200]; for (int i = 0; i < 200; i++) held[i] = v[i % 2]; return std::accumulate(held, held + 200, T()); }
static_assert(Small<int, 2>{1, 2}.dot({3, 4}) == 11);
static int where(std::source_location s = std::source_location::current()) { return s.line(); }
static std::vector<int> global(5, 2), braced{1, 2}, *none(nullptr);
namespace { namespace inner { int hidden[3] = {1, 2, 3}; } }
struct Bits { unsigned a : 3, b : 5; int &(*pick)(std::vector<int> &); int Base::*member; };
static int overloaded(int) { return 1; }
static int overloaded(const char *) { return 2; }

int main(int argc, char **) {
  int raw[3] = {4, 5, 6}, *p = raw, sum = 0;
  double reals[2] = {0.5, 1};
  std::vector<int> v(4, 1), u{2, 3}, e;
  auto [x, y, z] = raw;
  Loud l = make(raw), many[2];
  std::vector<Loud> louds(2);
  for (auto &&[k, n] : std::map<int, int>{{1, 2}}) sum += k + n;
  for (int k : make(raw).v) (void)k, sum++;
  for (std::vector<int> t(2, 3); int k : t) sum += k;
  for (int k : v | std::views::transform([&](int i) { return raw[i]; })) sum += k;
  for (int k : {1, 2}) sum += k;
  if (std::vector<int> t(3); t[0] == 0 && louds[1]) sum += many[1].v[2] + (louds[0] < louds[1]) + (l != many[0]);
  while (auto *q = sum % 7 ? p : nullptr) sum += q[0];
  first(v) = 7;
  (argc ? v[1] : raw[1]) += argc > 5 ? throw 1 : v[0];
  for (int i = 0; i < 12; i += 10) try { Derived d(i + 2); sum += d.at(1); } catch (const std::exception &) { sum += raw[2]; }
  std::span<int> s(raw);
  std::deque<int> q(3, 4);
  std::array<std::array<int, 2>, 2> g{{{1, 2}, {3, 4}}};
  std::vector<std::complex<double>> c(2, {1, 2});
  c[0] *= c[1];
  auto generic = [&, k = raw[0]](auto &a, auto... i) mutable noexcept { return ((a[i] + k++) + ...); };
  sum += generic(v, 0) + int(generic(reals, 1)) + total(v, u, s) + head(p) + head(l) + head(q) + g[1][0];
  std::function<int(int)> f = [&](int n) { return n ? raw[n] + f(n - 1) : 0; };
  std::thread([&] { for (auto &k : s) k++; }).join();
  Bits bits[2] = {{1, 2, first, nullptr}};
  for (auto &b : bits) b.b += b.a;
  std::vector<Bits> more(bits, bits + 2);
  more.begin()->a = bits[0].pick(v) & 3;
  std::string text = R"(one
#define two
# 3 "three")";
  std::ostringstream out;
  for (char &k : text) if (k == '\n') k = '|'; else out << k << v[0];
  const int fixed = Small<int, 2>{1, 1}.dot({1, 1});
  std::array<int, fixed> sized{};
  Small<float, 3>::table[1] = Small<double, 2>{1, 2}.dot({reals[0], 1});
  switch (raw[0]) { case fixed: static int once[2] = {f(1)}; sum += once[0]; [[fallthrough]]; default: sum += int(sized.size()); }
  [[likely]] for (int i = 0; i < 2; i++) e.push_back(inner::hidden[i]), e.emplace_back(global[i]) += braced[i];
  std::tie(raw[0], raw[1]) = std::pair(raw[2], x + y + z);
  std::printf("%d %d %d %d %d %d %g %s %zu %d %g %d %d\n", sum, copies, moves, f(2), twice(raw), where(), c[0].real(), text.c_str(), out.str().size(),
              scratch(raw), scratch(reals), e[3] + !none, overloaded(raw[0]) + overloaded(&text[0]) + more[0].a);
}
