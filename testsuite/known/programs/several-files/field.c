// Allocates and relaxes fields for main.c.
#include "field.h"
#include <stdlib.h>

double forcing[100];
static int calls[4];

void *checked(unsigned long bytes) { return malloc(bytes); }

void field_init(struct field *field, int n) {
  field->n = n;
  field->values = checked(n * sizeof(double));
  clear(field->values, n);
}

double relax(struct field *to, const struct field *from) {
#pragma omp parallel for
  for (int i = 0; i < to->n; i++) to->values[i] = from->values[i] + forcing[i];
  return calls[0]++;
}
