/* Senders take turns through a lock on the file, which no program ever asks for. */
#include "cli/steering/control_file.h"

#include "format/settings.h"
#include "instrumenter/wrapper/system/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCK_TRIES = 1000, LOCK_NAP_MICROSECONDS = 5000 };

static const off_t order_size = sizeof(struct control_order);

/* Some shared file systems have no locks, and there senders go without. */
static bool lock(int file) {
  for (int tries = 0; tries < LOCK_TRIES; tries++) {
    if (flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return true;
    g_usleep(LOCK_NAP_MICROSECONDS);
  }
  errno = EBUSY;
  return false;
}

static bool is_our_own(int file) {
  struct stat status;
  if (fstat(file, &status)) return false;
  errno = EPERM;
  return S_ISREG(status.st_mode) && status.st_uid == geteuid() && fchmod(file, 0600) == 0;
}

static void close_quietly(int file) {
  int error = errno;
  close(file);
  errno = error;
}

static int open_locked(const char *folder) {
  g_autofree char *path = g_build_filename(folder, CONTROL_FILE, NULL);
  int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
  if (file < 0 || (is_our_own(file) && lock(file))) return file;
  close_quietly(file);
  return -1;
}

static uint64_t last_serial(int file, off_t end) {
  struct control_order order;
  for (off_t at = end - order_size; at >= 0; at -= order_size)
    if (pread(file, &order, sizeof order, at) == order_size && order.check == control_check(&order))
      return order.serial;
  return 0;
}

/* What is left of an order that was cut short is written over. */
static uint64_t append(int file, struct control_order *orders, size_t count, uint64_t taken) {
  off_t end = lseek(file, 0, SEEK_END) / order_size * order_size;
  errno = EFBIG;
  if ((size_t)(end / order_size) + count > CONTROL_MOST_ORDERS) return 0;
  uint64_t serial = last_serial(file, end);
  serial = MAX(serial, taken);
  for (size_t i = 0; i < count; i++) {
    orders[i].serial = ++serial;
    orders[i].check = control_check(&orders[i]);
  }
  errno = ENOSPC;
  if (pwrite(file, orders, count * sizeof *orders, end) == (off_t)count * order_size) return serial;
  int error = errno;
  if (ftruncate(file, end) == 0) errno = error;
  return 0;
}

/* For the processes on hosts that lack the folder. Mostly there are none, and this fails. */
static void copy_to_fallback(const char *folder) {
  g_autofree char *path = g_build_filename(folder, CONTROL_FILE, NULL);
  g_autofree char *copy = g_build_filename(folder, SEGMENT_FALLBACK_LINK, CONTROL_FILE, NULL);
  scratch_copy(path, copy);
}

uint64_t control_file_append(const char *folder, struct control_order *orders, size_t count,
                             uint64_t taken) {
  int file = open_locked(folder);
  if (file < 0) return 0;
  uint64_t serial = append(file, orders, count, taken);
  if (serial) copy_to_fallback(folder);
  close_quietly(file);
  return serial;
}

bool control_file_begin(const char *folder, enum control_level level) {
  struct control_order order = {.kind = ORDER_LEVEL, .number = level};
  int file = open_locked(folder);
  if (file < 0) return false;
  bool has_order = lseek(file, 0, SEEK_END) > 0 || append(file, &order, 1, 0);
  close_quietly(file);
  return has_order;
}
