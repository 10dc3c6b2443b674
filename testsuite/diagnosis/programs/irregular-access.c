// Visits each entry of a large table in a scattered order. The repair keeps the indices sorted.
// expect: .array == "price" and .line == at("gather")
// expect: .advice | contains("Sort the work by item")
#include <stdio.h>
#include <stdlib.h>

enum { PRICES = 1 << 22 };

// A permutation of the indices.
static int nth_item(unsigned long n) {
#ifndef REPAIRED
  n = n * 0x9E3779B1 % PRICES;
  n = (n ^ n >> 11) * 0x85EBCA6B % PRICES;
#endif
  return (int)n;
}

int main(int argc, char **argv) {
  int passes = 6 * (argc > 1 ? atoi(argv[1]) : 1);
  long *price = malloc(PRICES * sizeof *price);
  int *item = malloc(PRICES * sizeof *item);
  for (long i = 0; i < PRICES; i++) price[i] = i % 8, item[i] = nth_item(i);
  long takings = 0;
  for (int pass = 0; pass < passes; pass++)
    for (long i = 0; i < PRICES; i++) // @gather
      takings += price[item[i]] ^ pass;
  printf("%ld\n", takings);
  return 0;
}
