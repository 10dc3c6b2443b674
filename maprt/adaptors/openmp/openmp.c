/* Chooses the references that go to OpenMP's wrappers. */
#include "maprt/adaptors/openmp/openmp.h"

#include "format/libraries.h"
#include "maprt/adaptors/openmp/static_runtimes.h"
#include "maprt/process/modules.h"

extern HIDDEN const struct openmp_wrapper __start_openmp_wrappers[], __stop_openmp_wrappers[];

static bool has_started;

const struct openmp_wrapper *openmp_wrapper_named(const char *name) {
  if (!text_after(name, "GOMP_") && !text_after(name, "omp") && !text_after(name, "kmp") &&
      !text_after(name, "__kmpc_"))
    return NULL;
  for (const struct openmp_wrapper *wrapper = __start_openmp_wrappers;
       wrapper < __stop_openmp_wrappers; wrapper++)
    if (strcmp(wrapper->name, name) == 0) return wrapper;
  return NULL;
}

static void *find_exported(const void *module, const char *name) {
  return dynamic_find(module, name);
}

static void follow_module(const struct segment_module *entry, const struct dl_phdr_info *info) {
  struct dynamic module;
  if (!info) openmp_runtime_remove(entry);
  if (!info || !dynamic_read(&module, info)) return;
  if (!is_openmp_library(entry->path) && openmp_add_static(entry, &module)) return;
  struct openmp_runtime *runtime = openmp_runtime_is_among(find_exported, &module)
                                       ? openmp_runtime_add(entry, find_exported, &module)
                                       : NULL;
  if (!runtime) return;
  runtime->is_library = is_openmp_library(entry->path);
  STORE(runtime->is_watched, runtime->is_gnu);
}

void openmp_follow_modules(void) {
  static uint32_t seen;
  modules_visit_changes(&seen, follow_module);
}

/* A runtime's calls to itself are no entries, but for the one that asks for a tool. A library that
 * has a runtime linked in calls it as any other would. */
static bool is_internal(const struct reference *reference) {
  if (reference->symbol->st_shndx == SHN_UNDEF || strcmp(reference->name, "ompt_start_tool") == 0)
    return false;
  const struct openmp_runtime *own = openmp_runtime_at(reference->module->tags);
  return !own || !own->is_gnu || own->is_library;
}

static void *wrapper_for(const struct reference *reference) {
  const struct openmp_wrapper *wrapper = openmp_wrapper_named(reference->name);
  if (!wrapper || is_internal(reference)) return NULL;
  /* The libraries that a program starts with are searched in the order of their loading. */
  const struct openmp_runtime *runtime = reference->target ? openmp_runtime_at(reference->target)
                                         : has_started     ? NULL
                                                           : openmp_runtime_first();
  return !runtime || openmp_wrapper_suits(wrapper, runtime) ? wrapper->function : NULL;
}

void openmp_bind_modules(void) {
  static struct binder binder = {
      .wrapper_for = wrapper_for, .takes_defined = true, .takes_own = true};
  openmp_follow_modules();
  bind_new_modules(&binder);
  has_started = true;
}
