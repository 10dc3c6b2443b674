/* Tells an MPI's binary interface by the name of its library, and looks symbols up in it. */
#include "maprt/mpi/library.h"

#include "maprt/interpose.h"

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

static bool has_soname(const char *path, const char *soname) {
  const char *slash = strrchr(path, '/');
  return strncmp(slash ? slash + 1 : path, soname, strlen(soname)) == 0;
}

/* A library that was opened by the name of a link still has its own name inside. */
static const char *soname_of(const struct dl_phdr_info *info) {
  uintptr_t strings = 0, offset = 0;
  for (int i = 0; i < info->dlpi_phnum; i++) {
    if (info->dlpi_phdr[i].p_type != PT_DYNAMIC) continue;
    for (const ElfW(Dyn) *tag = (void *)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr); tag->d_tag;
         tag++) {
      if (tag->d_tag == DT_STRTAB) strings = tag->d_un.d_ptr;
      if (tag->d_tag == DT_SONAME) offset = tag->d_un.d_val;
    }
  }
  return offset && strings > info->dlpi_addr ? (const char *)(strings + offset) : "";
}

static int recognise(struct dl_phdr_info *info, size_t size, void *unused) {
  (void)size, (void)unused;
  if (!strstr(info->dlpi_name, "libmpi")) return 0;
  for (size_t i = 0; i < sizeof interfaces / sizeof *interfaces; i++)
    if (has_soname(soname_of(info), interfaces[i].soname)) loaded = &interfaces[i];
  return loaded != NULL;
}

bool library_is_loaded(void) {
  if (!loaded) dl_iterate_phdr(recognise, NULL);
  return loaded != NULL;
}

bool library_is_named(const char *path) { return has_soname(path, loaded->soname); }

/* Open MPI 4 has the persistent collectives under the prefix of extensions. */
static const char *without_prefix(const char *name) {
  static const char *const prefixes[] = {"MPI_", "PMPI_", "MPIX_", "PMPIX_"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) return name + strlen(prefixes[i]);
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
