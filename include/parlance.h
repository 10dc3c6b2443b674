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

#ifdef __GNUC__
#define PARLANCE_FUNCTION static __inline__ __attribute__((__unused__))
#else
#define PARLANCE_FUNCTION static
#endif

#if defined(PARLANCE_DISABLE) || !defined(__linux__) || !defined(__GNUC__)
PARLANCE_FUNCTION const struct parlance_runtime *parlance_find_runtime(void) { return NULL; }
#else
#include <dlfcn.h>
#include <errno.h>

PARLANCE_FUNCTION const struct parlance_runtime *parlance_find_runtime(void) {
  static char unknown;
  static void *known = &unknown;
  void *runtime = __atomic_load_n(&known, __ATOMIC_RELAXED);
  if (runtime == &unknown) {
    int saved_errno = errno;
    runtime = dlsym(NULL, "parlance_runtime_1");
    if (!runtime) dlerror();
    errno = saved_errno;
    __atomic_store_n(&known, runtime, __ATOMIC_RELAXED);
  }
  return (const struct parlance_runtime *)runtime;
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

#undef PARLANCE_FUNCTION

#endif
