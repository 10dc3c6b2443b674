// Functions that loops call may be copied, and the copy must behave as the original does.
#include <cassert>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

static int calls;
static int counted(const int *v, int i) { static int own; return v[i] + ++own; }
static const char *name(const int *v) { return *v ? __func__ : __PRETTY_FUNCTION__; }
static int line(const int *v, int at = __builtin_LINE()) { return *v + at; }
static int late(const int *v, int i);
static int late(const int *v, int i = 2) { return v[i]; }
__attribute__((pure)) static int pure(const int *v, int i) { return v[i]; }
__attribute__((nonnull(1))) static int maybe(const int *v, const int *w) { return w ? *w : *v; }
[[nodiscard]] static constexpr int third(const int *v) noexcept { return v[2]; }
extern "C" int plain(const int *v) { return v[1]; }
static auto deduced(const int *v) -> decltype(*v + 1) { return *v + 1; }
static int (*pick(const int *v))(const int *) { return *v ? plain : third; }
int left(const int *v), right(const int *v);
int left(const int *v) { return v[0]; }
int right(const int *v) { return v[3]; }
static int overloaded(const int *v) { return v[0]; }
static int overloaded(const long *v) { return int(-v[0]); }
template <class T> T first(const T *v) { return v[0]; }
template <> long first(const long *v) { return v[0] + 100; }
template <class T> int through(const T *v) {
  int sum = 0;
  for (int i = 0; i < 3; i++) sum += int(first(v)) + overloaded(v);
  return sum;
}
template <class... T> int packed(const T *...v) {
  int sum = 0;
  for (int i = 0; i < 3; i++) sum += (overloaded(v) + ...);
  return sum;
}
constexpr int folded() {
  int v[3] = {1, 2, 3}, sum = 0;
  for (int i = 0; i < 2; i++) sum += third(v);
  return sum;
}
static_assert(folded() == 6);

namespace far {
int brought(const int *v);
struct Tag { int n[2]; };
inline int found(const Tag &tag) { return tag.n[1]; }
} // namespace far
int far::brought(const int *v) { return v[1]; }
using far::brought;

class Base {
protected:
  std::vector<int> data{1, 2, 3, 4};
  int hidden(int i) const { return data[i]; }
  static int shared(const int *v) { return *v; }

public:
  virtual ~Base() = default;
  virtual int dynamic(int i) const { return data[i]; }
  int qualified(int i) const & { return data[i]; }
  int qualified(int i) && { return -data[i]; }
  int checked(int i) const { assert(i < 4); return data[i]; }
  int operator()() const { return data[0]; }
};
struct Derived : Base {
  using Base::hidden;
  int dynamic(int i) const override { return 7 * data[i]; }
  int total() const {
    int sum = 0;
    for (int i = 0; i < 4; i++) sum += Base::hidden(i) + Base::dynamic(i) + shared(&data[i]);
    return sum;
  }
};

template <class T> struct Box {
  T *items;
  T get(int i) const { return items[i]; }
  friend T peek(const Box &box) { return box.items[0]; }
};
template struct Box<long>;

struct Number {
  int digits[1];
  Number &operator+=(const Number &other) { digits[0] += other.digits[0]; return *this; }
  bool operator<(const Number &other) const { return digits[0] < other.digits[0]; }
};
static Number noisy(int &i) { return {{++i + calls++}}; }

int main() {
  int v[4] = {1, 2, 3, 4};
  long w[1] = {5};
  far::Tag tag{{8, 9}};
  auto derived = std::make_unique<Derived>();
  Box<int> box{v};
  Box<long> wide{w};
  Number numbers[8] = {};
  long sum = 0;
  std::string names;
  for (int i = 0; i < 4; i++) sum += counted(v, i) + line(v) + late(v) + late(v, i) + pure(v, i);
  for (int i = 0; i < 4; i++) sum += maybe(v, nullptr) + third(v) + plain(v) + deduced(v);
  for (int i = 0; i < 4; i++) sum += (pick(v) == plain) + left(v) + right(v) + (overloaded)(v);
  for (int i = 0; i < 4; i++) sum += brought(v) + far::brought(v) + found(tag) + first<int>(v);
  const char *seen[2];
  for (int i = 0; i < 2; i++) seen[i] = name(&i);
  for (int i = 0; i < 4; i++)
    sum += derived->hidden(i) + derived->qualified(i) + std::move(*derived).qualified(i) +
           derived->checked(i) + (*derived)() + box.get(i) + peek(box) + wide.get(0);
  for (int i = 0; i < 4; i++) sum += derived->dynamic(i);
  for (int i = 0; i < 6;) numbers[i] += noisy(i);
  for (int i = 0; i < 6; i++) numbers[i] += {{numbers[i] < numbers[i + 1]}};
  for (const Number &number : numbers) std::printf("%d ", number.digits[0]);
  std::printf("%ld %d %s %s %d %d %d %d\n", sum, counted(v, 0), seen[0], seen[1], through(v),
              through(w), packed(v, w), derived->total());
}
