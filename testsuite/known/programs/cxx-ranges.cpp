// A range-based for counts its reads, whatever the range and its iterator are.
// flags: -std=c++17
// expect: instrumented
#include <cstdint>

struct Row {
  int *first, *last;
  int *begin() const { return first; }
  int *end() const { return last; }
};

struct Evens {
  struct Cursor {
    int *at;
    int &operator*() const { return *at; }
    void operator++() { at += 2; }
    bool operator!=(Cursor end) const { return at != end.at; }
  };
  int *first, *last;
  Cursor begin() const { return {first}; }
  Cursor end() const { return {last}; }
};

struct Pair { short left, right; };
int edges[64], spaced[64], front[8], back[8];
Pair pairs[10];

static Row row(int i) { return {edges + 16 * i, edges + 16 * i + 16}; }

int main() {
  long sum = 0;
  // expect: moves("edges"; 4 * 64 * 2; 0)
  for (int i = 0; i < 4; i++)
    for (int edge : row(i)) sum += edge;
  for (const std::int64_t
           wide : Row{edges, edges + 64})
    sum += wide;
  // expect: moves("spaced"; 4 * 32; 0)
  for (auto value : Evens{spaced, spaced + 64}) sum += value;
  // expect: moves("front"; 4 * 8 * 2; 0) and moves("back"; 4 * 8 * 3; 0) and runs("turns"; 5; 40)
  for (int turn = 0; turn < 5; turn++) {
    int *side = turn % 2 ? front : back;
    for (int value : Row{side, side + 8}) sum += value; // @turns
  }
  // expect: moves("pairs"; 40; 0)
  for (auto [left, right] : pairs) sum += left + right;
  return sum;
}
