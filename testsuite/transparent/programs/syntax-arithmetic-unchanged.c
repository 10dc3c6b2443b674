// Contraction, excess precision and builtins give the same bits when their operands have probes.
// flags: -O3 -march=native
// may-fall-back: gcc cannot inline a probe into a function for another architecture.
#include <fenv.h>
#include <immintrin.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define IS_FIXED(x) __builtin_constant_p(x)
__attribute__((target("arch=x86-64"))) static double plain(const double *v) { return v[0] * v[1] + v[2]; }
__attribute__((target_clones("avx2", "default"))) double cloned(const double *v, int n) {
  double s = 0;
  for (int i = 0; i < n; i++) s += v[i] * v[n - 1 - i];
  return s;
}
__attribute__((optimize("O0"), noinline)) static double slow(double *v) { return v[1] * v[2] - sqrt(v[0]); }
inline __attribute__((always_inline)) int peek(const int *v) { static const int k[2] = {1, 2}; return v[0] + k[v[0] & 1]; }
extern int peek(const int *v);
__attribute__((const)) static int square(int x) { static const int t[4] = {0, 1, 4, 9}; return t[x & 3]; }

int main(int argc, char **argv) {
  _Alignas(16) double v[64];
  float f[4];
  for (int i = 0; i < 64; i++) v[i] = 1.0 / (i + argc) + 1e-9;
  for (int i = 0; i < 62; i += 2) _mm_store_pd(v + i, _mm_shuffle_pd(_mm_loadu_pd(&v[i + 1]), _mm_set1_pd(v[i] * v[i + 2] + v[1]), 1));
  memcpy(f, v, sizeof f);
  printf("%a %a %a %a %d %d %d %d\n", plain(v), cloned(v, 64), slow(v), f[1] * f[3] + f[1], IS_FIXED(v[argc]), peek(&argc),
         square(argc + 1), isnan(v[2]) + (argv[0][0] != 0));
  return 0;
}
