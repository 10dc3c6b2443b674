/* Gives address space back when the program lowers its limit on memory. */
#include "maprt/interpose.h"
#include "maprt/process.h"

#include <sys/resource.h>

static int noticed(int result, __rlimit_resource_t resource) {
  if (result == 0 && (resource == RLIMIT_AS || resource == RLIMIT_DATA)) process_notice_limit();
  return result;
}

EXPORTED int setrlimit(__rlimit_resource_t resource, const struct rlimit *limit) {
  return noticed(NEXT(setrlimit)(resource, limit), resource);
}

EXPORTED int setrlimit64(__rlimit_resource_t resource, const struct rlimit64 *limit) {
  return noticed(NEXT(setrlimit64)(resource, limit), resource);
}

EXPORTED int prlimit(pid_t process, __rlimit_resource_t resource, const struct rlimit *limit,
                     struct rlimit *old) {
  return noticed(NEXT(prlimit)(process, resource, limit, old), resource);
}

EXPORTED int prlimit64(pid_t process, __rlimit_resource_t resource, const struct rlimit64 *limit,
                       struct rlimit64 *old) {
  return noticed(NEXT(prlimit64)(process, resource, limit, old), resource);
}
