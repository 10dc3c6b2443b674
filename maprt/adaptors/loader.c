/* Hears of modules coming and going. `dlopen` is left alone, since it searches the run path of
 * whoever calls it. */
#include "maprt/interpose.h"
#include "maprt/process.h"
#include "maprt/steering/steering.h"

#include <dlfcn.h>

/* The start-up code of every module calls this, if it exists, before the module's constructors. */
EXPORTED void __gmon_start__(void) { process_notice_load(); }

__attribute__((constructor)) static void on_own_load(void) { process_notice_load(); }
__attribute__((destructor)) static void on_exit_of_process(void) { process_end(); }

EXPORTED int dlclose(void *handle) {
  steering_before_unload();
  int result = NEXT(dlclose)(handle);
  process_notice_unload();
  steering_after_unload();
  return result;
}
