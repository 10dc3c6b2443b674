/* Asks the kernel and the C library about the machine. */
#include "maprt/publishing/machine.h"

#include "maprt/segment/segment.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* sysconf would give the sum of a socket's slices, of which a core may reach only one. */
static uint64_t shared_cache_bytes(void) {
  static const char path[] = "/sys/devices/system/cpu/cpu0/cache/index3/size";
  char text[16] = "";
  long descriptor = system_call(SYS_openat, AT_FDCWD, (long)path, O_RDONLY | O_CLOEXEC, 0);
  if (descriptor < 0) return 0;
  system_call(SYS_read, descriptor, (long)text, sizeof text - 1, 0);
  system_call(SYS_close, descriptor, 0, 0, 0);
  uint64_t kibibytes = 0;
  for (const char *at = text; *at >= '0' && *at <= '9'; at++)
    kibibytes = 10 * kibibytes + (uint64_t)(*at - '0');
  return kibibytes << 10;
}

static uint64_t own_cache_bytes(void) {
  int saved_errno = errno;
  long bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
  errno = saved_errno;
  return bytes > 0 ? (uint64_t)bytes : 0;
}

void machine_record(void) {
  struct series series = {.kind = CHUNK_MACHINE, .entry_size = sizeof(struct segment_machine)};
  struct segment_machine *machine = series_next(&series);
  if (!machine) return;
  struct utsname system = {0};
  system_call(SYS_uname, (long)&system, 0, 0, 0);
  memcpy(machine->host, system.nodename, sizeof system.nodename);
  machine->start_date =
      system_time(CLOCK_REALTIME) - (system_time(CLOCK_MONOTONIC) - segment->start_time);
  machine->cache_bytes = own_cache_bytes();
  machine->shared_cache_bytes = shared_cache_bytes();
  series_commit(&series);
}
