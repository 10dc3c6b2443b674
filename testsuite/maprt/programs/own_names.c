/* A library with a function or a variable of each name in names.h, and `check`, which uses them.
 * It is built in parts, so that the uses may be in another module than the definitions. */
#ifdef VARIABLES
#define DEFINITION(name) double own_##name __asm__(#name) = 6.5;
#define DECLARATION(name) extern double own_##name __asm__(#name);
#define USE(name) own_##name
#else
#define PARAMETERS (double a, long b, long c, long d, long e, long f, long g, long h, double i)
#define DECLARATION(name) double own_##name PARAMETERS __asm__(#name);
#define DEFINITION(name)                                                                           \
  DECLARATION(name) double own_##name PARAMETERS {                                                 \
    return a * (double)(b + c + d + e + f + g + h) + i;                                            \
  }
#define USE(name) own_##name(0.5, 1, 1, 1, 1, 1, 1, 6, 0.5)
#endif

#ifdef DEFINES
#define NAME DEFINITION
#else
#define NAME DECLARATION
#endif
#include "names.h"
#undef NAME

#ifdef USES
int check(void) {
  int wrong = 0;
#define NAME(name) wrong += USE(name) != 6.5;
#include "names.h"
  return wrong;
}
#endif
