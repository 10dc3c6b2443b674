// Iterators, expression templates, placement and friends, as libraries of the user's write them.
// flags: -std=c++17
#include <algorithm>
#include <atomic>
#include <cassert>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <list>
#include <memory>
#include <mutex>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

template <class L, class R> struct Sum { const L &l; const R &r; auto operator[](std::size_t i) const { return l[i] + r[i]; } };
template <class T> class Vec {
  std::vector<T> data_;
public:
  using size_type = std::size_t;
  struct Cursor { T *p; T &operator*() const { return *p; } T *operator->() const { return p; } Cursor &operator++() { ++p; return *this; } bool operator!=(Cursor o) const { return p != o.p; } };
  Vec(std::initializer_list<T> l) : data_(l) {}
  template <class... A> explicit Vec(int, A &&...a) : data_(std::forward<A>(a)...) {}
  template <class E> Vec &operator=(const E &e) { for (size_type i = 0; i < data_.size(); i++) data_[i] = e[i]; return *this; }
  const T &operator[](size_type i) const & { assert(i < data_.size()); return data_[i]; }
  T operator[](size_type i) && { return std::move(data_[i]); }
  operator const T *() const { return data_.data(); }
  Cursor begin() { return {data_.data()}; }
  Cursor end() { return {data_.data() + data_.size()}; }
  template <class R> friend Sum<Vec, R> operator+(const Vec &l, const R &r) { return {l, r}; }
  friend std::ostream &operator<<(std::ostream &o, const Vec &v) { for (auto &x : v.data_) o << x << ' '; return o; }
};
template <class D> struct Counted { static int made[1]; Counted() { made[0]++; } int twice() { return static_cast<D *>(this)->template get<1>() * 2; } };
template <class D> int Counted<D>::made[1];
struct Thing : Counted<Thing> { union { int n[2]; char c[8]; }; mutable std::atomic<int> hits[2]{}; Thing() : n{1, 2} {} template <int I> int get() const { hits[I]++; return n[I]; } };
template <class T> void swap_ends(T *v, int n) { using std::swap; swap(v[0], v[n - 1]); }
template <> void swap_ends<char>(char *v, int) { v[0] = '!'; }
template <class T> T *build(void *at, int n) { T *p = static_cast<T *>(at); for (int i = 0; i < n; i++) ::new (p + i) T(); return p; }
template <class T> void wreck(T *p, int n) { while (n) p[--n].~T(); }
template <class T> void say(T *v) { return static_cast<void>(std::cout << v[0] << '\n'); }
enum class Kind : char { a, b };
static Kind kinds[2];
static std::string operator""_up(const char *s, std::size_t n) { std::string r(s, n); r[0] -= 32; return r; }
static const char *name(const std::vector<std::string> &v) { return v[0].c_str(); }
static bool nothing(std::vector<int> &v) { return {v.empty()}; }
static int *none(std::vector<int> &v) { v.clear(); return 0; }
static int (*chooser(const int *v))(int) { return v[0] ? +[](int x) { return x + 1; } : nullptr; }
thread_local std::vector<int> perThread(3, 1);

int main() {
  const Vec<double> a{1, 2}, b(0, 2, 0.5);
  Vec<double> c(0, 2);
  Vec<int> d{3, 4};
  c = a + b;
  for (auto &x : d) x += Vec<int>{5, 6}[std::size_t(1)];
  for (double x : c) std::cout << x << ' ';
  alignas(Thing) char room[2 * sizeof(Thing)], text[] = "abc";
  Thing *things = build<Thing>(room, 2);
  int ints[3] = {1, 2, 3}, Thing::*unused = nullptr, (Thing::*get)() const = &Thing::get<0>;
  std::string words[2] = {"x"_up, "y"};
  swap_ends(ints, 3), swap_ends(words, 2), swap_ends(text, 3);
  std::unordered_map<std::string, std::list<int>> m;
  std::vector<std::variant<int, std::string>> mixed{1, "two"};
  std::vector<std::unique_ptr<int>> owned;
  std::mutex lock;
  for (auto &w : words) { std::lock_guard<std::mutex> g(lock), *h = nullptr; m[w].push_back(ints[!h]); owned.push_back(std::make_unique<int>(w[0])); }
  std::vector<int> v(ints, ints + 3), w = std::move(v), z = w;
  std::sort(w.begin(), w.end(), [&](auto x, auto y) { return ints[x % 3] < ints[y % 3]; });
  kinds[1] = Kind::b;
  std::cout << c << d << things[1].twice() << (things[0].*get)() << Thing::made[0] << name({words[0]}) << std::string_view(text)[0] << m["y"].front()
            << std::visit([](auto &x) { return sizeof x; }, mixed[1]) << *owned[1] << w[0] << int(kinds[1]) << nothing(v) << !none(z) << chooser(ints)(perThread[2]) << !unused;
  say(ints), say(words);
  wreck(things, 2), wreck(build<int>(room, 1), 1);
}
