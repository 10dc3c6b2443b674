/* Tells an MPI's binary interface by the name of its library, and looks symbols up in it. */
#include "maprt/adaptors/mpi/library.h"

#include "maprt/binding/interpose.h"
#include "maprt/elf/dynamic.h"
#include "maprt/segment/segment.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

/* The linker gathers each interface's wrappers in a section, unless it was not built. */
#define SECTION_BOUNDS(abi)                                                                        \
  extern const struct wrapper __start_wrappers_##abi[] __attribute__((weak)) HIDDEN;               \
  extern const struct wrapper __stop_wrappers_##abi[] __attribute__((weak)) HIDDEN
SECTION_BOUNDS(openmpi);
SECTION_BOUNDS(mpich);

static const struct interface {
  const char *soname;
  const struct wrapper *begin, *end;
} interfaces[] =
    {
        {"libmpi.so.40", __start_wrappers_openmpi, __stop_wrappers_openmpi},
        {"libmpich.so.12", __start_wrappers_mpich, __stop_wrappers_mpich},
        {"libmpi.so.12", __start_wrappers_mpich, __stop_wrappers_mpich},
},
  *loaded;

/* A library that was opened by the name of a link still has its own name inside. */
static const char *soname_of(const struct dynamic *module) {
  return module->strings + dynamic_value(module, DT_SONAME);
}

static int recognise(struct dl_phdr_info *info, size_t size, void *unused) {
  (void)size, (void)unused;
  struct dynamic module;
  if (!strstr(info->dlpi_name, "libmpi") || !dynamic_read(&module, info)) return 0;
  for (size_t i = 0; i < sizeof interfaces / sizeof *interfaces; i++)
    if (text_after(file_name_of(soname_of(&module)), interfaces[i].soname) && interfaces[i].begin)
      loaded = &interfaces[i];
  if (loaded) LOG("MPI library: %s", info->dlpi_name);
  if (!loaded && dynamic_find(&module, "PMPI_Init")) SET_BITS(segment->flags, SEGMENT_UNKNOWN_MPI);
  return loaded != NULL;
}

bool library_is_loaded(void) {
  if (!loaded) dl_iterate_phdr(recognise, NULL);
  return loaded != NULL;
}

bool library_is_named(const char *path) { return text_after(file_name_of(path), loaded->soname); }

/* Open MPI 4 has the persistent collectives under the prefix of extensions. */
static const char *without_prefix(const char *name) {
  static const char *const prefixes[] = {"MPI_", "PMPI_", "MPIX_", "PMPIX_"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (text_after(name, prefixes[i])) return text_after(name, prefixes[i]);
  return NULL;
}

void *library_wrapper(const char *function) {
  const char *name = loaded ? without_prefix(function) : NULL;
  if (!name) return NULL;
  for (const struct wrapper *wrapper = loaded->begin; wrapper < loaded->end; wrapper++)
    if (strcmp(wrapper->name, name) == 0) return wrapper->function;
  return NULL;
}

/* The executable may hold the copy of an object that everyone uses, and a plugin may have the
 * library to itself. */
void *library_find(const char *name) {
  void *symbol = dlsym(RTLD_DEFAULT, name);
  return symbol ? symbol : interpose_find_in(loaded->soname, name);
}
