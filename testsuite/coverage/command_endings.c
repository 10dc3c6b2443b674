/* Writes gcov's counts where `parlance`, or a child of it, ends without running its handlers. */
#include <stdnoreturn.h>

void __gcov_dump(void);
void __gcov_reset(void);
noreturn void __real__exit(int status);
int __real_raise(int number);

noreturn void __wrap__exit(int status) {
  __gcov_dump();
  __real__exit(status);
}

/* The process may outlive the signal. */
int __wrap_raise(int number) {
  __gcov_dump();
  __gcov_reset();
  return __real_raise(number);
}
