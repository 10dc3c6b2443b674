/* How to stand in for the printf and scanf families, narrow or wide. */
#ifndef PARLANCE_MAPRT_ADAPTORS_IO_FORMATTED_H
#define PARLANCE_MAPRT_ADAPTORS_IO_FORMATTED_H

#include "maprt/binding/interpose.h"

#include <stdarg.h>

/* A variadic function, and its form that takes a list. `measure` evaluates the real call. */
#define FORMATTED(name, list_form, parameters, arguments, measure, target)                         \
  STAND_IN(int, list_form, (UNWRAP parameters, va_list rest)) {                                    \
    return measure(REAL(list_form)(UNWRAP arguments, rest), target);                               \
  }                                                                                                \
  STAND_IN_FOR(int, name, (UNWRAP parameters, ...), #list_form) {                                  \
    va_list rest;                                                                                  \
    va_start(rest, format);                                                                        \
    int outcome = measure(REAL_LIST_FORM(name, list_form)(UNWRAP arguments, rest), target);        \
    va_end(rest);                                                                                  \
    return outcome;                                                                                \
  }

#endif
