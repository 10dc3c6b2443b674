/* An interpreter for a tiny language of whole-vector statements, which reports in that language's
 * terms: its variables are the arrays, and its statements are sentences at the level "script".
 *
 *   parlance gcc -O2 -fopenmp -I ../../include script.c -o script -lm
 *   parlance run ./script
 *   parlance report --view sentences
 *   parlance ask 'bytes_read of noise while "signal = signal + noise"'
 */
#include <math.h>
#include <parlance.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 1 << 18, MAX_VARIABLES = 8, NAME_SIZE = 16, ROUNDS = 40 };

static const char *const set_up[] = {"signal = signal # signal", "noise = noise # noise", NULL};
static const char *const round_of_work[] = {"noise = noise ~ signal", "signal = signal + noise",
                                            NULL};

static struct variable {
  char name[NAME_SIZE];
  double *values;
} variables[MAX_VARIABLES];

/* Every variable comes from this one line, so only the interpreter can tell them apart. */
static double *look_up(const char *name) {
  for (struct variable *v = variables; v < variables + MAX_VARIABLES; v++) {
    if (!v->values) {
      snprintf(v->name, sizeof v->name, "%s", name);
      v->values = calloc(LENGTH, sizeof *v->values);
      if (!v->values) break;
      parlance_name_array(v->values, LENGTH * sizeof *v->values, name);
    }
    if (strcmp(v->name, name) == 0) return v->values;
  }
  fprintf(stderr, "no room for %s\n", name);
  exit(1);
}

static void apply(char sign, double *result, const double *left, const double *right) {
#pragma omp parallel for
  for (int i = 0; i < LENGTH; i++) {
    if (sign == '#') result[i] = i;
    if (sign == '+') result[i] = left[i] + right[i];
    if (sign == '~') result[i] = sin(left[i] * right[i]);
  }
}

static void run(const char *const *statements) {
  for (; *statements; statements++) {
    char result[NAME_SIZE], left[NAME_SIZE], right[NAME_SIZE], sign;
    if (sscanf(*statements, "%15s = %15s %c %15s", result, left, &sign, right) != 4) continue;
    unsigned outer = parlance_begin(parlance_declare("script", "evaluates", *statements));
    apply(sign, look_up(result), look_up(left), look_up(right));
    parlance_end(outer);
  }
}

int main(void) {
  parlance_phase("set-up");
  run(set_up);
  parlance_phase("work");
  for (int round = 0; round < ROUNDS; round++) run(round_of_work);
  parlance_phase(NULL);
  printf("%.6f\n", look_up("signal")[LENGTH / 2]);
  return 0;
}
