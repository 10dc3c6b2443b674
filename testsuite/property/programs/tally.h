// With -DNAIVE these marks make a program tally its own accesses. Without, they vanish.
#ifndef TALLY_H
#define TALLY_H
#include <stddef.h>

enum { LENGTH = 200, READS = 1, WRITES = 2 };

#ifdef __cplusplus
#define EXTERN extern "C"
#else
#define EXTERN extern
#endif

#ifdef NAIVE
EXTERN void watch(const char *name, const void *begin, size_t size);
EXTERN void *tally(const void *address, size_t size, int verbs);
#define WATCH(name, a) watch(name, a, LENGTH * sizeof *(a))
#define TALLY(address, size, verbs) tally(address, size, verbs)
#define ACCESS(x, verbs) (*(__typeof__(&(x)))tally(&(x), sizeof(x), verbs))
#else
#define WATCH(name, a)
#define TALLY(address, size, verbs) (void)0
#define ACCESS(x, verbs) x
#endif

#define R(x) ACCESS(x, READS)
#define W(x) ACCESS(x, WRITES)
#define RW(x) ACCESS(x, READS | WRITES)
#define FOR_EACH_TYPE(X) X(int) X(double) X(short)
#endif
