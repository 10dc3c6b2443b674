/* Reports the blocks of OpenMP's allocators, which the `allocate` directive and clause use too. */
#include "maprt/adaptors/allocator.h"
#include "maprt/adaptors/openmp.h"

/* All these functions take up to five integers or pointers. */
#define PARAMETERS (void *a, void *b, void *c, void *d, void *e)
#define CALL(name) ONWARD(call, name)(a, b, c, d, e)

#define ALLOCATOR(name, size)                                                                      \
  OPENMP_WRAPPER(FOR_BOTH, void *, name, PARAMETERS) {                                             \
    struct openmp_call call = openmp_call();                                                       \
    return ALLOCATING(heap_allocated_elsewhere, CALLER, CALL(name), (size_t)size);                 \
  }
#define REALLOCATOR(name, old, size)                                                               \
  OPENMP_WRAPPER(FOR_BOTH, void *, name, PARAMETERS) {                                             \
    struct openmp_call call = openmp_call();                                                       \
    return REALLOCATING(heap_allocated_elsewhere, CALLER, old, CALL(name), (size_t)size);          \
  }
#define DEALLOCATOR(name, block)                                                                   \
  OPENMP_WRAPPER(FOR_BOTH, void, name, PARAMETERS) {                                               \
    struct openmp_call call = openmp_call();                                                       \
    FREEING(block, CALL(name));                                                                    \
  }

ALLOCATOR(omp_alloc, a)
OPENMP_ALIAS(FOR_LLVM, kmp_malloc, omp_alloc);
OPENMP_ALIAS(FOR_LLVM, kmpc_malloc, omp_alloc);
OPENMP_ALIAS(FOR_LLVM, kmp_aligned_malloc, omp_alloc);
OPENMP_ALIAS(FOR_LLVM, kmpc_aligned_malloc, omp_alloc);
ALLOCATOR(omp_aligned_alloc, b)
OPENMP_ALIAS(FOR_BOTH, GOMP_alloc, omp_aligned_alloc);
OPENMP_ALIAS(FOR_LLVM, __kmpc_alloc, omp_aligned_alloc);
ALLOCATOR(__kmpc_aligned_alloc, c)
ALLOCATOR(omp_calloc, a *(size_t)b)
OPENMP_ALIAS(FOR_LLVM, kmp_calloc, omp_calloc);
OPENMP_ALIAS(FOR_LLVM, kmpc_calloc, omp_calloc);
ALLOCATOR(omp_aligned_calloc, b *(size_t)c)
OPENMP_ALIAS(FOR_LLVM, __kmpc_calloc, omp_aligned_calloc);

REALLOCATOR(omp_realloc, a, b)
OPENMP_ALIAS(FOR_LLVM, kmp_realloc, omp_realloc);
OPENMP_ALIAS(FOR_LLVM, kmpc_realloc, omp_realloc);
REALLOCATOR(__kmpc_realloc, b, c)

DEALLOCATOR(omp_free, a)
OPENMP_ALIAS(FOR_BOTH, GOMP_free, omp_free);
OPENMP_ALIAS(FOR_LLVM, kmp_free, omp_free);
OPENMP_ALIAS(FOR_LLVM, kmpc_free, omp_free);
DEALLOCATOR(__kmpc_free, b)
