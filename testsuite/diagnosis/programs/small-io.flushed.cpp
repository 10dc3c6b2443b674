// std::endl flushes the stream after each value of `counts`.
// expect: .array == "counts" and .line == at("lines") and (.advice | contains("std::endl"))
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <unistd.h>

int main(int argc, char **argv) {
  long n = 150000 * (argc > 1 ? atol(argv[1]) : 1);
  long *counts = new long[n];
  for (long i = 0; i < n; i++) counts[i] = i * i % 1000;
  char path[] = "countsXXXXXX";
  close(mkstemp(path));
  std::ofstream out(path);
  unlink(path);
  for (long i = 0; i < n; i++) // @lines
#ifdef REPAIRED
    out << counts[i] << '\n';
#else
    out << counts[i] << std::endl;
#endif
  std::printf("%ld\n", (long)out.tellp());
  delete[] counts;
  return 0;
}
