// What may exist only once still does, while a function's clean and probed copies take turns.
#include <omp.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { N = 64, OFTEN = 100000 };
static int data[N];

static void nothing(void) {}
static void (*volatile opaque)(void) = nothing;

static int counts_calls(int i) {
  static int calls;
  return data[i % N] + ++calls;
}

static long statics_in_loop(void) {
  long sum = 0;
  for (int i = 0; i < OFTEN; i++) {
    static int turns;
    static __thread int own_turns;
    sum += data[i % N] + ++turns + ++own_turns;
    opaque();
  }
  return sum;
}

static const int *constant_table(int i) {
  static const int table[] = {1, 2, 3};
  return table + data[i % N];
}

static int labels(int i) {
  int tries = 0;
again:
  for (int j = 0; j < 3; j++) {
    opaque();
    if (data[j] + i % 3 == j) goto next;
    if (i % 7 == 0) goto out;
    tries++;
  next:;
  }
  if (++tries < 5) goto again;
out:
  return tries;
}

#define FIND(value) ({ __label__ found; int at; for (at = 0; at < 3; at++) { opaque(); if (data[at] + at == (value)) goto found; } found: at; })
static int local_labels(int i) { return FIND(i % 3) + FIND(i % 2); }

// An address that one call takes is where a later one goes.
static int resumes(void **place) {
  if (*place) goto **place;
  *place = &&second;
  return data[0] + 1;
second:
  *place = 0;
  return data[1] + 2;
}

// As an interpreter does that threads its code, and hands its table out.
static long threaded(const void *const **table, const void *const *code) {
  static const void *const targets[] = {&&a, &&b, &&c, &&d, &&e, &&f, &&g, &&end};
  long sum = 0;
  if (table) return *table = targets, 0;
  goto **code++;
a: sum += data[0] + 1; goto **code++;
b: sum += data[1] + 2; goto **code++;
c: sum += data[2] + 3; goto **code++;
d: sum += data[3] + 4; goto **code++;
e: sum += data[4] + 5; goto **code++;
f: sum += data[5] + 6; goto **code++;
g: sum += data[6] + 7; goto **code++;
end:
  return sum;
}

#define TEN(text) text text text text text text text text text text
__attribute__((noinline)) int assembler_label(int i) {
  // So long that gcc sees no gain in repeating it on its own.
  __asm__ volatile("only_once_in_this_file:" TEN("nop\n") TEN("nop\n") TEN("nop\n"));
  return data[i % N];
}

__attribute__((noinline)) int assembler_symbol(int i) {
  __asm__ volatile("only_once_a_symbol = 3");
  return data[i % N];
}

static int assembler_jump(int i) {
  __asm__ goto("jmp %l0" :::: taken);
  return -1;
taken:
  return data[i % N] + 1;
}

static const char *own_name(int i) { return __func__ + data[i % N]; }
static size_t name_sizes(int i) {
  return data[i % N] + sizeof __func__ + strlen(__FUNCTION__) + strlen(__PRETTY_FUNCTION__);
}
static int counter(int i) { return data[i % N] + __COUNTER__ + __LINE__ + __builtin_LINE(); }
static size_t builtin_name(int i) { return data[i % N] + strlen(__builtin_FUNCTION()); }

static int own_types(int i) {
  struct pair { int first, second; } pair = {data[i % N], i};
  enum { ONE = 1 };
  typedef int row[i % 3 + 1];
  return pair.first + pair.second + ONE + sizeof(row);
}

static int variadic(int count, ...) {
  va_list arguments;
  int sum = 0;
  va_start(arguments, count);
  while (count--) sum += data[count] + va_arg(arguments, int), opaque();
  va_end(arguments);
  return sum;
}

static int duff(int count) {
  int sum = 0, turns = (count + 2) / 3;
  switch (count % 3) {
  case 0: do { sum += data[0] + 1; opaque();
  case 2: sum += data[1] + 2;
  case 1: sum += data[2] + 3;
    } while (--turns > 0);
  }
  return sum;
}

static jmp_buf landing;
__attribute__((noinline)) static void leaps(int i) {
  if (data[i % N] + i % 5 == 0) longjmp(landing, 1);
}
static int lands(int i) {
  if (setjmp(landing)) return data[1] + 1;
  leaps(i);
  return 2;
}

// Each thread has countdowns of its own, and the team must still meet in one construct.
static long shared_sum, singles;
static void shares_work(void) {
#pragma omp for reduction(+ : shared_sum) schedule(dynamic)
  for (int i = 0; i < 4; i++) shared_sum += data[i] + i;
#pragma omp single
  singles += data[0] + 1;
}

#define SUM(expression) do { long sum = 0; for (int i = 0; i < OFTEN; i++) sum += (expression); printf("%s: %ld\n", #expression, sum); } while (0)

int main(void) {
  const void *const *table;
  void *place = 0;
  const int *first_table = constant_table(0);
  const char *(*volatile name)(int) = own_name, *first_name = name(0);
  threaded(&table, 0);
  const void *code[] = {table[6], table[2], table[0], table[7]};
  SUM(counts_calls(i));
  printf("%ld\n", statics_in_loop());
  SUM(constant_table(i) == first_table);
  SUM(labels(i));
  SUM(local_labels(i));
  SUM(resumes(&place));
  SUM(threaded(0, code));
  SUM(assembler_label(i) + assembler_symbol(i) + assembler_jump(i));
  SUM(name(i) == first_name);
  SUM(strcmp(own_name(i), "own_name") == 0);
  SUM(name_sizes(i));
  SUM(counter(i));
  SUM(builtin_name(i));
  SUM(own_types(i));
  SUM(variadic(3, i, 2, 3));
  SUM(duff(i % 7 + 1));
  SUM(lands(i));
#pragma omp parallel num_threads(2)
  for (int i = 0; i < 300; i++) shares_work();
  printf("%ld %ld\n", shared_sum, singles);
}
