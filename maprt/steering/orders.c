/* The file is read and not mapped, so that cutting it short cannot raise SIGBUS. */
#include "maprt/steering/orders.h"

#include "maprt/os/system.h"
#include "maprt/publishing/publish.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

static char path[PATH_MAX];
static uint64_t read_version;
/* Where reading stopped, and the check of the order there. */
static uint64_t last_index, last_check;

void orders_begin(void) { stpcpy(publish_copy_folder(path), CONTROL_FILE); }

static uint64_t version_of(const struct stat *status) {
  return hash_word(hash_word((uint64_t)status->st_size) + (uint64_t)status->st_mtim.tv_sec) +
         (uint64_t)status->st_mtim.tv_nsec;
}

static bool is_our_own(const struct stat *status) {
  return S_ISREG(status->st_mode) && !(status->st_mode & (S_IWGRP | S_IWOTH)) &&
         status->st_uid == system_call(SYS_geteuid, 0, 0, 0, 0);
}

static bool read_order(long descriptor, uint64_t index, struct control_order *order) {
  return system_read_at(descriptor, order, sizeof *order, index * sizeof *order);
}

static bool read_file(long descriptor, bool (*take)(const struct control_order *)) {
  struct control_order order = {0};
  uint64_t index = PEEK(last_index);
  if (!read_order(descriptor, index, &order) || order.check != PEEK(last_check)) index = 0;
  for (; index < CONTROL_MOST_ORDERS && read_order(descriptor, index, &order); index++) {
    if (order.check != control_check(&order)) continue;
    if (order.kind != ORDER_SLOTS) order.text[sizeof order.text - 1] = '\0';
    if (!take(&order)) return false;
    POKE(last_index, index);
    POKE(last_check, order.check);
  }
  return true;
}

void orders_read(bool (*take)(const struct control_order *order)) {
  struct stat status = {0};
  if (system_call(SYS_newfstatat, AT_FDCWD, (long)path, (long)&status, AT_SYMLINK_NOFOLLOW) < 0 ||
      version_of(&status) == PEEK(read_version) || !is_our_own(&status))
    return;
  long descriptor = system_open(AT_FDCWD, path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
  if (descriptor < 0) return;
  if (read_file(descriptor, take)) POKE(read_version, version_of(&status));
  system_close(descriptor);
}
