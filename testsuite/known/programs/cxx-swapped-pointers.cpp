// A pointer or an index that a loop changes by reference leads to another array afterwards.
// expect: instrumented
#include <utility>

int now[4], then[4], first[4], second[4], even[4], odd[4];

static void advance(int *index) { ++*index; }

int main(int argc, char **) {
  // expect: moves("now"; 8; 4) and moves("then"; 4; 8)
  int *from = now, *to = then;
  for (int step = 0; step < argc + 2; step++) {
    to[0] = from[0];
    std::swap(from, to);
  }
  // expect: moves("first"; 0; 4) and moves("second"; 0; 4)
  int *cursor = first, *&alias = cursor;
  for (int step = 0; step <= argc; step++) {
    cursor[0] = 1;
    alias = second;
  }
  // expect: moves("even"; 0; 4) and moves("odd"; 0; 4)
  int *rows[] = {even, odd}, turn = 0;
  for (int step = 0; step <= argc; step++) {
    rows[turn][0] = 1;
    advance(&turn);
  }
}
