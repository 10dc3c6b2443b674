/* Multiplies by a sparse matrix with five entries a row, so the inner loop is very short.
 * The argument is the number of products. */
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 600, ROWS = SIDE * SIDE, PER_ROW = 5 };

typedef struct {
  int rows;
  int *row_start, *column;
  double *value;
} Matrix;

static void *allocate(size_t count, size_t size) {
  void *block = calloc(count, size);
  if (!block) exit(1);
  return block;
}

static void couple_neighbours(Matrix *matrix) {
  static const int offset[PER_ROW] = {-SIDE, -1, 0, 1, SIDE};
  matrix->rows = ROWS;
  matrix->row_start = allocate(ROWS + 1, sizeof(int));
  matrix->column = allocate(ROWS * PER_ROW, sizeof(int));
  matrix->value = allocate(ROWS * PER_ROW, sizeof(double));
  int entry = 0;
  for (int row = 0; row < ROWS; row++) {
    for (int k = 0; k < PER_ROW; k++, entry++) {
      matrix->column[entry] = (row + offset[k] + ROWS) % ROWS;
      matrix->value[entry] = offset[k] ? 0.125 : 0.5;
    }
    matrix->row_start[row + 1] = entry;
  }
}

static void multiply(const Matrix *matrix, const double *x, double *y) {
#pragma omp parallel for
  for (int row = 0; row < matrix->rows; row++) {
    double sum = 0;
    for (int k = matrix->row_start[row]; k < matrix->row_start[row + 1]; k++)
      sum += matrix->value[k] * x[matrix->column[k]];
    y[row] = sum;
  }
}

int main(int argc, char **argv) {
  long products = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
  Matrix matrix;
  couple_neighbours(&matrix);
  double *x = allocate(ROWS, sizeof *x), *y = allocate(ROWS, sizeof *y);
  for (int row = 0; row < ROWS; row++) x[row] = 1 + row % 101;
  for (long done = 0; done < products; done += 2) {
    multiply(&matrix, x, y);
    multiply(&matrix, y, x);
  }
  printf("%.6g\n", x[ROWS / 2]);
  return 0;
}
