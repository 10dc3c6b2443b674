// A template's calls reach the right overload in an instantiation that only an unparsed function makes.
// only: gcc
// may-fall-back: Clang cannot parse one function
#include <cstdio>

int table[4] = {1, 2, 3, 4};

static int pick(long index) { return table[index]; }
static int pick(char index) { return -table[int(index)]; }

template <class Index> int sum(Index count) {
  int total = 0;
  for (Index i = 0; i < count; i++) total += pick(i);
  return total;
}

int unparsed(int count) { return sum(char(__builtin_assoc_barrier(count))); }

int main(int argc, char **) { std::printf("%d %d\n", sum(long(argc + 3)), unparsed(argc + 3)); }
