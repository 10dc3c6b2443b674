// What a generated program stands on. With -DNAIVE it counts every access and iteration by itself,
// and prints the result; without, the marks vanish and leave ordinary loops.
#include <stdio.h>
#include <stdlib.h>

// Only `keys`, which no nest writes, steers control: so threads may race on the other arrays.
enum { LENGTH = 256 };
unsigned char keys[LENGTH];
unsigned fixed[LENGTH];
unsigned *first, *second;
struct cell { unsigned long wide; unsigned thin; } *cells;

#ifdef __cplusplus
#include <array>
#include <memory>
std::array<std::array<unsigned, 16>, 16> plane;
std::unique_ptr<unsigned short[]> narrow;
static unsigned &slot(int i) { return second[i]; }
#else
unsigned plane[16][16];
unsigned short *narrow;
#define slot(i) second[i]
#endif

#ifdef NAIVE
enum { READS = 1, WRITES = 2, ARRAYS = 7, LINES = 1 << 16 };
static struct { const char *name; char *begin; size_t size, read, written; } arrays[ARRAYS];
static struct { size_t entries, iterations; } loops[LINES];

static void *note(void *address, size_t size, int verbs) {
  for (int i = 0; i < ARRAYS; i++) {
    if ((size_t)((char *)address - arrays[i].begin) >= arrays[i].size) continue;
    if (verbs & READS) arrays[i].read += size;
    if (verbs & WRITES) arrays[i].written += size;
    return address;
  }
  abort();
}

static void print_counts(void) {
  for (int i = 0; i < ARRAYS; i++)
    if (arrays[i].read || arrays[i].written)
      printf("%s %zu %zu true\n", arrays[i].name, arrays[i].read, arrays[i].written);
  for (int i = 0; i < LINES; i++)
    if (loops[i].entries) printf("%d %zu %zu\n", i, loops[i].entries, loops[i].iterations);
}

#define ACCESS(x, verbs) (*(__typeof__(&(x)))note(&(x), sizeof(x), verbs))
#define ENTER loops[__LINE__].entries++;
#define ENTER_NEXT loops[__LINE__ + 2].entries++; // Of the loop after a pragma.
#define ITERATE loops[__LINE__].iterations++;
#define WATCH(i, a) arrays[i] = (__typeof__(*arrays)){#a, (char *)a, LENGTH * sizeof *a}
#else
#define ACCESS(x, verbs) (x)
#define ENTER
#define ENTER_NEXT
#define ITERATE
#endif

#define R(x) ACCESS(x, READS)
#define W(x) ACCESS(x, WRITES)
#define RW(x) ACCESS(x, READS | WRITES)

static unsigned peek(unsigned *v, int i) { return R(v[i]); }

static void prepare(void) {
#ifdef __cplusplus
  narrow.reset(new unsigned short[LENGTH]);
#else
  narrow = calloc(LENGTH, sizeof *narrow);
#endif
  first = (unsigned *)calloc(LENGTH, sizeof *first);
  second = (unsigned *)calloc(LENGTH, sizeof *second);
  cells = (struct cell *)calloc(LENGTH, sizeof *cells);
#ifdef NAIVE
  WATCH(0, keys), WATCH(1, fixed), WATCH(2, narrow), WATCH(3, first), WATCH(4, second);
  WATCH(5, cells), WATCH(6, plane);
  arrays[6].size = sizeof plane;
  atexit(print_counts);
#endif
}
