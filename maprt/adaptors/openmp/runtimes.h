/* The OpenMP runtimes in the process. There may be several, of either family and by any name. Any
 * thread may ask; one at a time may change them. */
#ifndef PARLANCE_MAPRT_ADAPTORS_OPENMP_RUNTIMES_H
#define PARLANCE_MAPRT_ADAPTORS_OPENMP_RUNTIMES_H

#include "format/segment.h"
#include "maprt/os/system.h"

struct openmp_runtime {
  uintptr_t begin, size; /* of the module that holds it; no size once that is gone */
  /* LLVM's and Intel's report through OMPT, even when they serve GCC's interface. */
  bool is_gnu;
  bool is_watched; /* its regions and waits are reported */
  bool is_library; /* its module holds nothing else, so all that module's threads are workers */
  /* A statically linked one may lack any of these but the first. */
  int (*get_thread_num)(void), (*get_num_devices)(void);
  int (*get_level)(void), (*get_num_teams)(void), (*get_max_threads)(void);
  void (*set_num_threads)(int);
  void (*get_schedule)(unsigned *, int *), (*set_schedule)(unsigned, int);
  void (*get_task_info)(void); /* OMPT's */
  /* How far steering has got with it. */
  struct {
    uint64_t look, schedule_serial, threads_serial;
    uint32_t threads, own_threads;
  } steered;
};

/* Finds a function among `symbols`, or returns null. */
typedef void *function_finder(const void *symbols, const char *name);

/* Each returns null if there is no room. */
struct openmp_runtime *openmp_runtime_add(const struct segment_module *module,
                                          function_finder *find, const void *symbols);
/* For one of which nothing more is known than that it is there. */
struct openmp_runtime *openmp_runtime_add_unknown(const struct segment_module *module);
void openmp_runtime_remove(const struct segment_module *module);

bool openmp_runtime_is_among(function_finder *find, const void *symbols);

/* Each of these may be null. */
struct openmp_runtime *openmp_runtime_at(const void *code);
struct openmp_runtime *openmp_runtime_first(void);
struct openmp_runtime *openmp_runtime_any_gnu(void);
bool openmp_runtime_is_alone(void);

/* A thread is to run this. If it is a worker that nothing reports on, the profile has no waits. */
void openmp_notice_thread(const void *routine);

#endif
