// Masses of small records go under their type, but rows of numbers keep their name.
// expect: [.arrays[] | select(.name | test("node$")) | .allocations] == [3000]
// expect: array("rows[]").size_bytes == 2000 * 4 * 8
#include <stdio.h>
#include <stdlib.h>

struct node {
  struct node *next;
  long value;
};

struct list {
  struct node *head;
  long length;
};

int main(void) {
  struct list *list = calloc(1, sizeof *list);
  double **rows = malloc(2000 * sizeof *rows);
  for (int i = 0; i < 2000; i++) rows[i] = calloc(4, sizeof(double));
  for (int i = 0; i < 1500; i++) {
    struct node *first = malloc(sizeof *first);
    struct node *second = malloc(sizeof *second);
    first->next = second;
    second->next = list->head;
    first->value = second->value = i;
    list->head = first;
  }
  double sum = 0;
  for (struct node *at = list->head; at; at = at->next) sum += at->value + rows[at->value][1];
  printf("%.0f\n", sum);
  return 0;
}
