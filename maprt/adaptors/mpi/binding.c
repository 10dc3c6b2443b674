/* Chooses the references that go to MPI's wrappers. Those to `PMPI_*` do too, since that is how the
 * Fortran bindings, and tools inside the program, reach the library. A call that passes several
 * wrappers is measured by the first. */
#include "maprt/adaptors/mpi/binding.h"

#include "maprt/adaptors/mpi/library.h"
#include "maprt/adaptors/mpi/sections.h"
#include "maprt/binding/binding.h"
#include "maprt/binding/interpose.h"
#include "maprt/thread/thread.h"

#include <dlfcn.h>
#include <string.h>

static bool needs_library(const struct dynamic *module) {
  for (const ElfW(Dyn) *tag = module->tags; tag->d_tag; tag++)
    if (tag->d_tag == DT_NEEDED && library_is_named(module->strings + tag->d_un.d_val)) return true;
  return false;
}

static bool is_in_library(const void *address) {
  Dl_info info;
  return dladdr(address, &info) && library_is_named(info.dli_fname);
}

/* Whether the reference leads, or will once it is bound, to the library or a tool in front of it.
 * The program's own stubs may take other arguments. */
static bool leads_to_next(const struct reference *reference) {
  void *target = reference->target, *next = dlsym(RTLD_NEXT, reference->name);
  if (!next) dlerror(); /* which the program must not see */
  if (!next) return target ? is_in_library(target) : needs_library(reference->module);
  if (target) return target == next;
  /* An executable that takes a function's address has it stand for its own stub. */
  return reference->symbol->st_value || dlsym(RTLD_DEFAULT, reference->name) == next;
}

static void *wrapper_for(const struct reference *reference) {
  if (strcmp(reference->name, SECTIONS_PACKER) == 0) return (void *)sections_pack;
  void *wrapper = library_wrapper(reference->name);
  /* What Open MPI's components send for their own ends is not the program's. */
  return wrapper && !text_after(file_name_of(reference->module->info.dlpi_name), "mca_") &&
                 leads_to_next(reference)
             ? wrapper
             : NULL;
}

void mpi_bind_modules(void) {
  static struct binder binder = {.wrapper_for = wrapper_for};
  if (local.place == OUTSIDE_LIBRARY && library_is_loaded()) bind_new_modules(&binder);
}

struct answer {
  void *wrapper, *target;
  const void *entry;
};

/* It runs as a callback so as to hold the loader's lock, which guards the bindings. */
static int bind_answer(struct dl_phdr_info *first, size_t size, void *data) {
  (void)first, (void)size;
  struct answer *answer = data;
  answer->entry = binding_entry_to(answer->wrapper, answer->target);
  return 1;
}

void *mpi_answer_dlsym(void *handle, const char *name) {
  struct answer answer = {.wrapper = local.place == OUTSIDE_LIBRARY ? library_wrapper(name) : NULL};
  if (!answer.wrapper) return NULL;
  answer.target = dlsym(handle, name);
  if (answer.target && is_in_library(answer.target)) dl_iterate_phdr(bind_answer, &answer);
  return (void *)answer.entry;
}
