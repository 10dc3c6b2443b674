/* Gives address space back when the program lowers its limit on memory. */
#include "maprt/binding/interpose.h"
#include "maprt/process/process.h"

#include <sys/resource.h>

static int noticed(int result, __rlimit_resource_t resource) {
  if (result == 0 && (resource == RLIMIT_AS || resource == RLIMIT_DATA)) process_notice_limit();
  return result;
}

STAND_IN(int, setrlimit, (__rlimit_resource_t resource, const struct rlimit *limit)) {
  return noticed(REAL(setrlimit)(resource, limit), resource);
}

STAND_IN(int, setrlimit64, (__rlimit_resource_t resource, const struct rlimit64 *limit)) {
  return noticed(REAL(setrlimit64)(resource, limit), resource);
}

STAND_IN(int, prlimit,
         (pid_t process, __rlimit_resource_t resource, const struct rlimit *limit,
          struct rlimit *old)) {
  return noticed(REAL(prlimit)(process, resource, limit, old), resource);
}

STAND_IN(int, prlimit64,
         (pid_t process, __rlimit_resource_t resource, const struct rlimit64 *limit,
          struct rlimit64 *old)) {
  return noticed(REAL(prlimit64)(process, resource, limit, old), resource);
}
