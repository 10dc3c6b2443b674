/* Hears of modules coming and going. `dlopen` is left alone, since it searches the run path of
 * whoever calls it. */
#include "maprt/adaptors/allocators/allocator.h"
#include "maprt/adaptors/io/streams.h"
#include "maprt/binding/interpose.h"
#include "maprt/process/environment.h"
#include "maprt/process/process.h"
#include "maprt/steering/steering.h"

#include <dlfcn.h>

static void notice_load(void) {
  interpose_bind_modules();
  process_notice_load();
  environment_begin();
  if (!runtime_enter()) return;
  allocators_bind_modules();
  runtime_leave();
}

/* The start-up code of every module calls this, if it exists, before the module's constructors. */
EXPORTED void __gmon_start__(void) { notice_load(); }

/* gcc's AddressSanitizer refuses to start if a library comes before it, and a script may have
 * replaced the options that `parlance run` set. */
EXPORTED const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }

__attribute__((constructor)) static void on_own_load(void) { notice_load(); }
__attribute__((destructor)) static void on_exit_of_process(void) {
  streams_settle();
  process_end();
}

STAND_IN(int, dlclose, (void *handle)) {
  steering_before_unload();
  int result = REAL(dlclose)(handle);
  process_notice_unload();
  steering_after_unload();
  return result;
}
