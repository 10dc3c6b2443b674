// Loops over two or three arrays, one for each common way of waiting for memory. In many the array
// with the most bytes is not the costliest.
#include "kernels.h"

#include <math.h>
#include <string.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

#define EACH(i) for (size_t i = 0; i < BATCH; i++)

// The next batch of a sweep with this stride.
#define SWEEP(array, id, stride) ((array) + array_advance(id, (size_t)(stride) * BATCH))

// The salt keeps a gather's targets spread out when its indices are shrunk.
#define RANDOM_TARGETS(id)                                                                         \
  const uint32_t *picks = SWEEP(indices, INDICES, 1);                                              \
  uint32_t salt = random_word(), mask = array_mask(id)
#define TARGET(i) ((picks[i] + salt) & mask)

static double triad(void) {
  double *x = SWEEP(a, A, 1), *y = SWEEP(b, B, 1), *z = SWEEP(sorted, SORTED, 1);
  EACH(i) x[i] = y[i] + 3 * z[i];
  return 0;
}

static double stream_in(void) {
  const double *x = SWEEP(a, A, 1);
  EACH(i) table[i] = table[i + BATCH] + x[i];
  return 0;
}

static double stream_out(void) {
  double *x = SWEEP(a, A, 1);
  EACH(i) x[i] = table[i] + table[i + BATCH];
  return 0;
}

static double uneven_streams(void) {
  double *x = SWEEP(a, A, 1), *y = SWEEP(b, B, 4);
  EACH(i) x[i] = y[4 * i] + y[4 * i + 1] + y[4 * i + 2] + y[4 * i + 3];
  return 0;
}

static double gather(void) {
  RANDOM_TARGETS(B);
  double *x = SWEEP(a, A, 1);
  EACH(i) x[i] = b[TARGET(i)];
  return 0;
}

static double sparse_dot(void) {
  RANDOM_TARGETS(B);
  double *x = SWEEP(a, A, 1), sum = 0;
  EACH(i) sum += x[i] * b[TARGET(i)];
  return sum;
}

static double double_gather(void) {
  uint32_t salt = random_word(), outer = array_mask(INDICES), inner = TABLE_SIZE - 1;
  double sum = 0;
  EACH(i) sum += table[indices[(salt + i * 2654435761U) & outer] & inner];
  return sum;
}

static double scatter(void) {
  RANDOM_TARGETS(B);
  const double *x = SWEEP(a, A, 1);
  EACH(i) b[TARGET(i)] = x[i];
  return 0;
}

static double histogram(void) {
  RANDOM_TARGETS(B);
  EACH(i) b[TARGET(i)] += table[i];
  return 0;
}

static double strided_read(void) {
  double *x = SWEEP(a, A, 1), *y = SWEEP(b, B, 16);
  EACH(i) x[i] += y[16 * i];
  return 0;
}

static double strided_write(void) {
  double *x = SWEEP(a, A, 1), *y = SWEEP(b, B, 16);
  EACH(i) y[16 * i] = x[i];
  return 0;
}

static double two_stores(void) {
  double *x = SWEEP(a, A, 1), *y = SWEEP(b, B, 16);
  EACH(i) {
    y[16 * i] = (double)i;
    x[i] = 1;
  }
  return 0;
}

static double fused_operands(void) {
  double *x = SWEEP(a, A, 1), *y = SWEEP(b, B, 24), *z = SWEEP(sorted, SORTED, 1);
  EACH(i) x[i] = z[i] * y[24 * i] + x[i];
  return 0;
}

static double chase(void) {
  double *x = SWEEP(a, A, 1), sum = 0;
  Node *node = walker;
  EACH(i) {
    sum += x[i];
    node = node->next;
  }
  walker = node;
  return sum;
}

static double chase_payload(void) {
  double *x = SWEEP(a, A, 1);
  Node *node = walker;
  EACH(i) {
    x[i] = node->mass * table[i];
    node = node->next;
  }
  walker = node;
  return 0;
}

// Adding back the masked bits makes a shrunk search take the same turns as a whole one.
static double binary_search(void) {
  RANDOM_TARGETS(SORTED);
  double *x = SWEEP(a, A, 1);
  for (size_t i = 0; i < BATCH / 8; i++) {
    size_t low = 0, high = 1 << 24, wanted = (picks[i] + salt) % high;
    while (high - low > 1) {
      size_t middle = (low + high) / 2;
      if (sorted[middle & mask] > (double)((long)wanted - (long)(middle & ~(size_t)mask)))
        high = middle;
      else
        low = middle;
    }
    x[i] = (double)low;
  }
  return 0;
}

static double guarded_update(void) {
  RANDOM_TARGETS(SORTED);
  double *x = SWEEP(a, A, 1);
  EACH(i) if (sorted[TARGET(i)] > TARGET(i) - (double)(picks[i] >> 31)) x[i] += 1;
  return 0;
}

static double stencil(void) {
  const double *x = SWEEP(a, A, 1) + BATCH;
  EACH(i) table[i] = x[i - BATCH] + x[i - 1] - 4 * x[i] + x[i + 1] + x[i + BATCH];
  return 0;
}

static double wide_field(void) {
  const Node *body = SWEEP(nodes, NODES, 1);
  double *x = SWEEP(a, A, 1);
  EACH(i) x[i] += body[i].mass;
  return 0;
}

static double wide_update(void) {
  Node *body = SWEEP(nodes, NODES, 1);
  const double *x = SWEEP(a, A, 1);
  EACH(i)
  for (int axis = 0; axis < 3; axis++) body[i].position[axis] += body[i].velocity[axis] * x[i];
  return 0;
}

static double division(void) {
  RANDOM_TARGETS(B);
  double *x = SWEEP(a, A, 1);
  EACH(i) x[i] = 1 / (1 + fabs(b[TARGET(i)]));
  return 0;
}

// Volatile, so that the library's code runs and not an inlined copy.
static volatile size_t row_bytes = 256, batch_bytes = BATCH * sizeof(double);

static double memcpy_in(void) {
  memcpy(table, SWEEP(a, A, 1), batch_bytes);
  return 0;
}

static double memcpy_out(void) {
  memcpy(SWEEP(a, A, 1), table, batch_bytes);
  return 0;
}

static double memcpy_rows(void) {
  RANDOM_TARGETS(B);
  double *x = SWEEP(a, A, 1);
  for (size_t i = 0; i < BATCH; i += 32) memcpy(x + i, b + TARGET(i), row_bytes);
  return 0;
}

static double memset_rows(void) {
  RANDOM_TARGETS(B);
  EACH(i) memset(b + TARGET(i), 0, row_bytes);
  return 0;
}

#ifdef __SSE2__
static double simd_strided(void) {
  double *x = SWEEP(a, A, 2), *y = SWEEP(b, B, 16);
  EACH(i) _mm_storeu_pd(x + 2 * i, _mm_add_pd(_mm_loadu_pd(x + 2 * i), _mm_loadu_pd(y + 16 * i)));
  return 0;
}

static double simd_gather(void) {
  RANDOM_TARGETS(B);
  double *x = SWEEP(a, A, 1);
  for (size_t i = 0; i < BATCH; i += 4) {
#ifdef __AVX2__
    __m128i lanes =
        _mm_add_epi32(_mm_loadu_si128((const __m128i *)(picks + i)), _mm_set1_epi32((int)salt));
    _mm256_storeu_pd(x + i,
                     _mm256_i32gather_pd(b, _mm_and_si128(lanes, _mm_set1_epi32((int)mask)), 8));
#else
    _mm_storeu_pd(x + i, _mm_loadh_pd(_mm_load_sd(b + TARGET(i)), b + TARGET(i + 1)));
    _mm_storeu_pd(x + i + 2, _mm_loadh_pd(_mm_load_sd(b + TARGET(i + 2)), b + TARGET(i + 3)));
#endif
  }
  return 0;
}
#endif

#define KERNEL(function, ...)                                                                      \
  {                                                                                                \
    #function, function, { __VA_ARGS__ }                                                           \
  }

const Kernel kernels[] = {
    KERNEL(triad, A, B, SORTED),
    KERNEL(stream_in, A, TABLE),
    KERNEL(stream_out, A, TABLE),
    KERNEL(uneven_streams, A, B),
    KERNEL(gather, A, B, INDICES),
    KERNEL(sparse_dot, A, B, INDICES),
    KERNEL(double_gather, INDICES, TABLE),
    KERNEL(scatter, A, B, INDICES),
    KERNEL(histogram, B, INDICES, TABLE),
    KERNEL(strided_read, A, B),
    KERNEL(strided_write, A, B),
    KERNEL(two_stores, A, B),
    KERNEL(fused_operands, A, B, SORTED),
    KERNEL(chase, A, NODES),
    KERNEL(chase_payload, A, NODES, TABLE),
    KERNEL(binary_search, A, SORTED, INDICES),
    KERNEL(guarded_update, A, SORTED, INDICES),
    KERNEL(stencil, A, TABLE),
    KERNEL(wide_field, A, NODES),
    KERNEL(wide_update, A, NODES),
    KERNEL(division, A, B, INDICES),
    KERNEL(memcpy_in, A, TABLE),
    KERNEL(memcpy_out, A, TABLE),
    KERNEL(memcpy_rows, A, B, INDICES),
    KERNEL(memset_rows, B, INDICES),
#ifdef __SSE2__
    KERNEL(simd_strided, A, B),
    KERNEL(simd_gather, A, B, INDICES),
#endif
    {0},
};
