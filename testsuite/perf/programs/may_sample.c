// Succeeds if this process may open perf's clock; with an argument, in the kernel too.
#include <linux/perf_event.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv) {
  struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                  .size = sizeof event,
                                  .config = PERF_COUNT_SW_CPU_CLOCK,
                                  .exclude_kernel = !argv[1]};
  return prctl(PR_GET_SECCOMP) > 0 || syscall(SYS_perf_event_open, &event, 0, -1, -1, 0) < 0;
}
