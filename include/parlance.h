/* Optional ways for a program to tell Parlance more, in C or C++.
 *
 * No library is needed. Unless the program runs under `parlance run`, each call does nothing, and
 * with PARLANCE_DISABLE defined it is compiled away. All text is copied. */
#ifndef PARLANCE_H
#define PARLANCE_H

#include <stddef.h>

/* What the runtime exports as `parlance_runtime_1`. Later releases only add to its end. */
struct parlance_runtime {
  void (*name_array)(const void *begin, size_t bytes, const char *name);
  void (*phase)(const char *name);
  unsigned (*declare)(const char *level, const char *verb, const char *noun);
  unsigned (*begin)(unsigned sentence);
  void (*end)(unsigned outer);
};

enum parlance_type {
  PARLANCE_INT = 1,
  PARLANCE_LONG,
  PARLANCE_DOUBLE,
  PARLANCE_BOOLEAN,
  PARLANCE_CHOICE
};

struct parlance_parameter {
  const char *name;
  void *variable;
  enum parlance_type type;
  long least, most;
  double least_real, most_real;
  const char *choices;
};

/* What the runtime exports as `parlance_steering_1`, if it can be steered. */
struct parlance_steering {
  void (*expose)(const struct parlance_parameter *parameter);
  int (*point)(void);
};

#ifdef __GNUC__
#define PARLANCE_FUNCTION static __inline__ __attribute__((__unused__))
#else
#define PARLANCE_FUNCTION static
#endif

#if defined(PARLANCE_DISABLE) || !defined(__linux__) || !defined(__GNUC__)
PARLANCE_FUNCTION const struct parlance_runtime *parlance_find_runtime(void) { return NULL; }
PARLANCE_FUNCTION const struct parlance_steering *parlance_find_steering(void) { return NULL; }
#else
#include <dlfcn.h>
#include <errno.h>

/* `*known` starts as its own address. */
PARLANCE_FUNCTION void *parlance_find_symbol(void **known, const char *name) {
  void *symbol = __atomic_load_n(known, __ATOMIC_RELAXED);
  if (symbol == (void *)known) {
    int saved_errno = errno;
    symbol = dlsym(NULL, name);
    if (!symbol) dlerror();
    errno = saved_errno;
    __atomic_store_n(known, symbol, __ATOMIC_RELAXED);
  }
  return symbol;
}

PARLANCE_FUNCTION const struct parlance_runtime *parlance_find_runtime(void) {
  static void *known = (void *)&known;
  return (const struct parlance_runtime *)parlance_find_symbol(&known, "parlance_runtime_1");
}

PARLANCE_FUNCTION const struct parlance_steering *parlance_find_steering(void) {
  static void *known = (void *)&known;
  return (const struct parlance_steering *)parlance_find_symbol(&known, "parlance_steering_1");
}
#endif

/* From now on this memory is an array of that name. It may be all or part of a block that is on
 * the heap, mapped or static, and stays so named until that block is freed. */
PARLANCE_FUNCTION void parlance_name_array(const void *begin, size_t bytes, const char *name) {
  const struct parlance_runtime *runtime = parlance_find_runtime();
  if (runtime) runtime->name_array(begin, bytes, name);
}

/* Ends the calling thread's phase and starts this one, or none for NULL. Teams, tasks and threads
 * start in the phase of their maker. */
PARLANCE_FUNCTION void parlance_phase(const char *name) {
  const struct parlance_runtime *runtime = parlance_find_runtime();
  if (runtime) runtime->phase(name);
}

/* A sentence in the program's own terms, such as ("script", "evaluates", "smooth"). Equal words
 * give the same sentence. */
PARLANCE_FUNCTION unsigned parlance_declare(const char *level, const char *verb, const char *noun) {
  const struct parlance_runtime *runtime = parlance_find_runtime();
  return runtime ? runtime->declare(level, verb, noun) : 0;
}

/* Makes the sentence active on this thread, so that all costs map to it too. Returns what
 * `parlance_end` needs. */
PARLANCE_FUNCTION unsigned parlance_begin(unsigned sentence) {
  const struct parlance_runtime *runtime = parlance_find_runtime();
  return runtime ? runtime->begin(sentence) : 0;
}

/* Ends that sentence, and any that began after it. */
PARLANCE_FUNCTION void parlance_end(unsigned outer) {
  const struct parlance_runtime *runtime = parlance_find_runtime();
  if (runtime) runtime->end(outer);
}

/* The functions below are shorter ways to call this one. */
PARLANCE_FUNCTION void parlance_expose(const char *name, void *variable, enum parlance_type type,
                                       long least, long most, double least_real, double most_real,
                                       const char *choices) {
  const struct parlance_steering *steering = parlance_find_steering();
  struct parlance_parameter parameter;
  parameter.name = name;
  parameter.variable = variable;
  parameter.type = type;
  parameter.least = least;
  parameter.most = most;
  parameter.least_real = least_real;
  parameter.most_real = most_real;
  parameter.choices = choices;
  if (steering) steering->expose(&parameter);
}

/* Lets `parlance steer PID set NAME VALUE` change the variable, within the range, and only inside
 * `parlance_steering_point`. The variable must last until the final point, or be withdrawn. */
PARLANCE_FUNCTION void parlance_expose_int(const char *name, int *variable, int least, int most) {
  parlance_expose(name, variable, PARLANCE_INT, least, most, 0, 0, NULL);
}

PARLANCE_FUNCTION void parlance_expose_long(const char *name, long *variable, long least,
                                            long most) {
  parlance_expose(name, variable, PARLANCE_LONG, least, most, 0, 0, NULL);
}

PARLANCE_FUNCTION void parlance_expose_double(const char *name, double *variable, double least,
                                              double most) {
  parlance_expose(name, variable, PARLANCE_DOUBLE, 0, 0, least, most, NULL);
}

PARLANCE_FUNCTION void parlance_expose_boolean(const char *name, int *variable) {
  parlance_expose(name, variable, PARLANCE_BOOLEAN, 0, 1, 0, 0, NULL);
}

/* The variable is an index, from zero, into choices such as "jacobi|gauss-seidel". */
PARLANCE_FUNCTION void parlance_expose_choice(const char *name, int *variable,
                                              const char *choices) {
  parlance_expose(name, variable, PARLANCE_CHOICE, 0, 0, 0, 0, choices);
}

PARLANCE_FUNCTION void parlance_withdraw(const char *name) {
  parlance_expose(name, NULL, PARLANCE_INT, 0, 0, 0, 0, NULL);
}

/* Marks a place where no other thread uses the exposed variables, and makes the changes that are
 * waiting. Returns whether there were any. */
PARLANCE_FUNCTION int parlance_steering_point(void) {
  const struct parlance_steering *steering = parlance_find_steering();
  return steering ? steering->point() : 0;
}

#undef PARLANCE_FUNCTION

#endif
