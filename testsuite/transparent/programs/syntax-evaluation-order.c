// Old programs lean on the order in which one compiler happens to evaluate operands.
#include <stdio.h>
#include <stdlib.h>

static int pool[2][4], *current = pool[0], at, trail;
static struct node { int value; struct node *next; } nodes[2], *head = nodes;
static int flip(void) { current = pool[current == pool[0]]; head = nodes + (head == nodes); return ++at; }
static int note(int k) { trail = trail * 10 + k; return k; }
static int three(int a, int b, int c) { return a * 100 + b * 10 + c; }

int main(void) {
  int seen[8], n = 0;
  current[1] = flip();
  current[at] = flip();
  head->value = flip();
  current[0] += flip();
  seen[n++] = current[1] + flip();
  seen[n++] = head->value * 2 - flip();
  seen[n++] = three(current[1], flip(), head->value);
  seen[n++] = note(1) + note(2) * note(3);
  seen[n++] = at + flip();
  seen[n] = pool[note(1)][note(2)];
  for (int i = 0; i < 4; i++) printf("%d %d ", pool[0][i], pool[1][i]);
  for (int i = 0; i <= n; i++) printf("%d ", seen[i]);
  printf("%d %d %d\n", nodes[0].value, nodes[1].value, trail);
  return 0;
}
