// Past the budget, methods, operators, templates and lambdas are estimated like any function.
// run: --budget 10
// run: --exact
// also: -O0
// expect: instrumented
#include <algorithm>
#include <vector>

constexpr int N = 64, OFTEN = 4000000;
volatile int sink;

struct Shape {
  virtual int side(int i) const = 0;
};

struct Polygon : Shape {
  int side(int i) const override { return sides[i % N]; }
  int *sides = new int[N];
};

template <class T> struct Ring {
  T &operator[](int i) { return cells[i % N]; }
  T *cells = new T[N];
};

short built[N];
struct Token {
  __attribute__((noinline)) explicit Token(int i) : value(built[i % N]) {}
  int value;
};

char thrown[N];
__attribute__((noinline)) static int may_throw(int i) {
  int value = thrown[i % N];
  if (i % 1000 == 999) throw value;
  return value;
}

long starts[N + 1];
unsigned items[N];
struct Row {
  int number;
  unsigned *begin() const { return items + starts[number]; }
  unsigned *end() const { return items + starts[number + 1]; }
};

// The loop's own calls are not in the text, and its body must not inherit their weight.
short seen[N];
struct Visit {
  explicit Visit(int i) : value(seen[i]) {}
  int value;
};

int main() {
  // expect: moves_about("starts"; 2 * 8 * 4e6; 8 * 65)
  // expect: moves_about("seen"; 2 * 4e6; 0)
  for (int i = 0; i <= N; i++) starts[i] = i;
  for (int i = 0; i < OFTEN; i++)
    for (unsigned item : Row{i % N}) {
      Visit visit(item);
      sink = visit.value;
      if (i % 2) break;
    }

  // expect: answers_about("bytes_read of polygon while side"; 4 * 4e6)
  Polygon polygon;
  Shape *volatile shape = &polygon;
  for (int i = 0; i < OFTEN; i++) sink = shape->side(i);

  // expect: divide_about(array("near", "far").bytes_written; [8 * 3e6, 8 * 1e6])
  Ring<double> near;
  Ring<double> far;
  for (int i = 0; i < OFTEN; i++) (i % 4 ? near : far)[i] = i;

  // expect: moves_about("built"; 2 * 4e6; 0)
  for (int i = 0; i < OFTEN; i++) sink = Token(i).value;

  // expect: moves_about("weights"; 4 * 4e6; 0)
  // expect: answers_about("bytes_read of weights while main"; 4 * 4e6)
  static float weights[N];
  std::vector<long> keys(OFTEN / 100);
  for (int i = 0; i < 100; i++)
    std::for_each(keys.begin(), keys.end(), [](long key) { sink = weights[key]; });

  // expect: moves_about("thrown"; 4e6; 0)
  for (int i = 0; i < OFTEN; i++) try {
      sink = may_throw(i);
    } catch (int) {
    }
}
