/* Gives address space back when the program lowers its limit on memory. */
#include "maprt/binding/interpose.h"
#include "maprt/process/process.h"

#include <sys/resource.h>

#define LIMIT(name, parameters, arguments)                                                         \
  STAND_IN(int, name, parameters) {                                                                \
    int result = REAL(name) arguments;                                                             \
    if (result == 0 && (resource == RLIMIT_AS || resource == RLIMIT_DATA)) process_notice_limit(); \
    return result;                                                                                 \
  }

LIMIT(setrlimit, (int resource, const void *limit), (resource, limit))
LIMIT(setrlimit64, (int resource, const void *limit), (resource, limit))
LIMIT(prlimit, (int pid, int resource, const void *limit, void *old), (pid, resource, limit, old))
LIMIT(prlimit64, (int pid, int resource, const void *limit, void *old), (pid, resource, limit, old))
