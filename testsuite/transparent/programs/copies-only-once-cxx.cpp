// Objects and types keep their identity, while a function's clean and probed copies take turns.
// flags: -std=c++20
#include <cstdio>
#include <cstring>
#include <memory>
#include <source_location>
#include <string>
#include <typeinfo>

constexpr int N = 64, OFTEN = 100000;
static int data[N];

static void nothing() {}
static void (*volatile opaque)() = nothing;

static long made, copied, moved, destroyed;
struct Tracked {
  explicit Tracked(int value) : value(value), self(this) { made++; }
  Tracked(const Tracked &other) : value(other.value), self(this) { copied++; }
  Tracked(Tracked &&other) : value(other.value), self(nullptr) { moved++; }
  ~Tracked() { destroyed++; }
  int value;
  const Tracked *self;
};

static Tracked named_result(int i) {
  Tracked result(i);
  for (int j = 0; j < 3; j++) result.value += data[j] + j, opaque();
  return result;
}

static Tracked result_from_loop(int i) {
  Tracked result(i);
  for (int j = 0;; j++) {
    opaque();
    if (data[j] + j == i % 3) return result;
  }
}

template <class T> static T dependent_result(int i) {
  T result(data[i % N] + i);
  return result;
}

static Tracked unnamed_result(int i) { return Tracked(data[i % N] + i); }
static int by_value(Tracked tracked) { return data[0] + tracked.value + (tracked.self == &tracked); }
static int by_move(std::unique_ptr<int> owned) { return data[0] + *owned; }
static int by_rvalue(Tracked &&tracked) { return data[0] + tracked.value; }

static int initialised_once(int i) {
  static Tracked first(i + 5);
  return data[i % N] + first.value++;
}

template <class T> inline int once_for_each_type(int i) {
  static int calls;
  return data[i % N] + ++calls;
}

template <class T> static int calls_with(T) {
  static int calls;
  return ++calls;
}
static int lambda_type(int i) { return data[i % N] + calls_with([] {}); }
static int local_class(int i) {
  struct Local {};
  return data[i % N] + calls_with(Local());
}
static int local_enumeration(int i) {
  enum Local { only };
  return data[i % N] + calls_with(only);
}
static int lambda_in_type(int i) {
  using Closure = decltype([] {});
  return data[i % N] + calls_with(Closure());
}
static auto returns_lambda(int i) {
  return [value = data[i % N] + i] { return value; };
}
static int static_in_lambda(int i) {
  int sum = 0;
  for (int j = 0; j < 2; j++) {
    sum += data[j] + [] { static int calls; return ++calls % 1000; }();
    opaque();
  }
  return sum + i;
}

struct Named {
  int method(int i) const { return data[i % N] + strlen(__func__) + strlen(__PRETTY_FUNCTION__); }
  int operator[](int i) const { return data[i % N] + strlen(__func__); }
};
template <class T> static int pretty(int i) { return data[i % N] + strlen(__PRETTY_FUNCTION__); }
static int caller_name(std::source_location where = std::source_location::current()) {
  return strlen(where.function_name()) + where.line();
}
static int located(int i) { return data[i % N] + caller_name(); }

static int unwinds(int i) try {
  Tracked guard(i);
  for (int j = 0; j < 3; j++) {
    Tracked inner(data[j]);
    if (i % 100 == j) throw j;
  }
  return 5;
} catch (int j) {
  return data[j] + j;
}

#define SUM(...) do { long sum = made = copied = moved = destroyed = 0; for (int i = 0; i < OFTEN; i++) sum += (__VA_ARGS__); printf("%s: %ld, %ld %ld %ld %ld\n", #__VA_ARGS__, sum, made, copied, moved, destroyed); } while (0)

int main() {
  SUM(named_result(i).value);
  SUM(result_from_loop(i).value);
  SUM(dependent_result<Tracked>(i).value + dependent_result<int>(i));
  SUM(unnamed_result(i).value);
  SUM(by_value(Tracked(i)));
  SUM(by_move(std::make_unique<int>(i)));
  SUM(by_rvalue(Tracked(i)));
  SUM(initialised_once(i));
  SUM(once_for_each_type<int>(i) + once_for_each_type<char>(i));
  SUM(lambda_type(i));
  SUM(local_class(i));
  SUM(local_enumeration(i));
  SUM(lambda_in_type(i));
  SUM(returns_lambda(i)());
  SUM(static_in_lambda(i));
  SUM(Named().method(i) + Named()[i] + pretty<long>(i));
  SUM(located(i));
  SUM(unwinds(i));
}
