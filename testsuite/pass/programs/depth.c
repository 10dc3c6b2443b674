/* depth SHAPE LEVELS: recurs so deep, and prints how many bytes of stack that took. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int *next;
static char *deepest;

__attribute__((noinline)) static int at_bottom(void) {
  deepest = (char *)__builtin_frame_address(0);
  return 0;
}

int find(int x) { return next[x] == x ? at_bottom() : (next[x] = find(next[x])); }

volatile int children = 1;
int visit(int x) {
  int sum = 0;
  if (next[x] == x) return at_bottom();
  for (int i = 0; i < children; i++) sum += visit(next[x]) ^ next[i];
  return sum;
}

int odd(int x);
int even(int x) { return next[x] == x ? at_bottom() : (next[x] = odd(next[x])); }
int odd(int x) { return next[x] == x ? at_bottom() : (next[x] = even(next[x])); }

int main(int count, char **arguments) {
  int levels = atoi(arguments[2]);
  next = (int *)malloc(levels * sizeof *next);
  for (int i = 0; i < levels; i++) next[i] = i ? i - 1 : 0;
  int (*volatile recur)(int) = !strcmp(arguments[1], "find")    ? find
                               : !strcmp(arguments[1], "visit") ? visit
                                                                : even;
  recur(levels - 1);
  printf("%ld\n", (long)((char *)__builtin_frame_address(0) - deepest));
}
