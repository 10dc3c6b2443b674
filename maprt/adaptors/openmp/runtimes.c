/* Knows a runtime by the functions that it defines. */
#include "maprt/adaptors/openmp/runtimes.h"

#include "maprt/team/team.h"

enum { MAX_RUNTIMES = 64 };

static struct openmp_runtime runtimes[MAX_RUNTIMES];
static uint32_t runtime_count;

#define FOR_EACH_RUNTIME(runtime)                                                                  \
  for (struct openmp_runtime *runtime = runtimes, *last = runtimes + LOAD(runtime_count);          \
       runtime < last; runtime++)

static struct openmp_runtime *vacant_runtime(void) {
  FOR_EACH_RUNTIME(runtime) {
    if (!runtime->size) return runtime;
  }
  if (runtime_count == MAX_RUNTIMES) return NULL;
  STORE(runtime_count, runtime_count + 1);
  return &runtimes[runtime_count - 1];
}

static struct openmp_runtime *add(const struct segment_module *module,
                                  struct openmp_runtime facts) {
  struct openmp_runtime *runtime = vacant_runtime();
  if (!runtime) return NULL;
  LOG("OpenMP runtime in module %u", module->id);
  facts.begin = module->begin;
  *runtime = facts;
  STORE(runtime->size, module->end - module->begin);
  return runtime;
}

static bool is_llvm(function_finder *find, const void *symbols) {
  return find(symbols, "__kmpc_fork_call");
}

bool openmp_runtime_is_among(function_finder *find, const void *symbols) {
  return find(symbols, "omp_get_thread_num") &&
         (is_llvm(find, symbols) || find(symbols, "GOMP_parallel") ||
          find(symbols, "GOMP_parallel_start"));
}

#define FIND(name) .name = (__typeof__(runtimes->name))find(symbols, "omp_" #name)

struct openmp_runtime *openmp_runtime_add(const struct segment_module *module,
                                          function_finder *find, const void *symbols) {
  return add(module, (struct openmp_runtime){.is_gnu = !is_llvm(find, symbols),
                                             FIND(get_thread_num),
                                             FIND(get_num_devices),
                                             FIND(get_level),
                                             FIND(get_num_teams),
                                             FIND(get_max_threads),
                                             FIND(set_num_threads),
                                             FIND(get_schedule),
                                             FIND(set_schedule)});
}

struct openmp_runtime *openmp_runtime_add_unknown(const struct segment_module *module) {
  return add(module, (struct openmp_runtime){0});
}

void openmp_runtime_remove(const struct segment_module *module) {
  struct openmp_runtime *runtime = openmp_runtime_at((const void *)module->begin);
  if (runtime) STORE(runtime->size, 0);
}

struct openmp_runtime *openmp_runtime_at(const void *code) {
  FOR_EACH_RUNTIME(runtime) {
    uintptr_t size = LOAD(runtime->size);
    if ((uintptr_t)code - runtime->begin < size) return runtime;
  }
  return NULL;
}

struct openmp_runtime *openmp_runtime_first(void) {
  return LOAD(runtimes[0].size) ? &runtimes[0] : NULL;
}

struct openmp_runtime *openmp_runtime_any_gnu(void) {
  FOR_EACH_RUNTIME(runtime) {
    if (LOAD(runtime->size) && runtime->is_gnu) return runtime;
  }
  return NULL;
}

bool openmp_runtime_is_alone(void) {
  unsigned count = 0;
  FOR_EACH_RUNTIME(runtime) count += LOAD(runtime->size) != 0;
  return count == 1;
}

void openmp_notice_thread(const void *routine) {
  const struct openmp_runtime *runtime = openmp_runtime_at(routine);
  if (!runtime || !LOAD(recording) || !runtime_enter()) return;
  /* A region that is begun through a pointer from `dlsym` passes no wrapper. */
  bool is_unseen = runtime->is_gnu && runtime->is_library && !team_of(local.thread)->level;
  if (is_unseen || !LOAD(runtime->is_watched)) SET_BITS(segment->flags, SEGMENT_LACKS_WAITS);
  runtime_leave();
}
