/* Advice on the page cache needs no help from the program. That on reading ahead belongs to each of
 * its descriptors. */
#include "cli/live/targets.h"
#include "cli/steering/control.h"
#include "cli/steering/delivery.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/segments/settings.h"
#include "nvmodel/units/units.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The kernel reads no more than its own window for one call, and that is at least this. */
enum { READ_AHEAD_BYTES = 128 << 10 };

static bool is_same_file(const char *path, const struct stat *wanted) {
  struct stat status;
  return !stat(path, &status) && status.st_ino == wanted->st_ino && status.st_dev == wanted->st_dev;
}

/* The profile's names will do as they are, or by their last parts. */
static char *find_file(const char *folder, const char *typed) {
  g_autoptr(GPtrArray) targets = targets_read(folder);
  g_autofree char *ending = g_strconcat("/", typed, NULL), *by_ending = NULL;
  struct stat wanted;
  bool exists = stat(typed, &wanted) == 0;
  for (unsigned i = 0; i < targets->len; i++)
    FOR_EACH(const struct segment_name, name, ((struct segment_file *)targets->pdata[i])->names) {
      if (name->kind != NAME_FILE) continue;
      if (exists && is_same_file(name->text, &wanted)) return g_strdup(name->text);
      if (!by_ending && g_str_has_suffix(name->text, ending)) by_ending = g_strdup(name->text);
    }
  return g_steal_pointer(&by_ending);
}

static off_t half_the_memory(void) { return sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE); }

static void advise_cache(int file, off_t size, uint32_t advice) {
  if (advice == POSIX_FADV_DONTNEED) posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
  for (off_t at = 0; advice == POSIX_FADV_WILLNEED && at < size; at += READ_AHEAD_BYTES)
    posix_fadvise(file, at, READ_AHEAD_BYTES, POSIX_FADV_WILLNEED);
}

enum steer_outcome steer_io(struct steering *steering, const char *typed, const char *advice) {
  struct control_order order = {.kind = ORDER_ADVICE};
  while (advice_name(order.number) && g_ascii_strcasecmp(advice, advice_name(order.number)))
    order.number++;
  if (!advice_name(order.number))
    return refuse(steering,
                  "there is no advice '%s'; use willneed, sequential, random, dontneed or normal",
                  advice);
  g_autofree char *path = find_file(steering->folder, typed);
  if (!path)
    return refuse(steering,
                  "the program has used no file '%s'; 'report --view files' lists its own", typed);
  struct stat status;
  if (stat(path, &status) || !S_ISREG(status.st_mode) || access(path, R_OK))
    return refuse(steering, "'%s' is no regular file that can be read here", path);
  g_autofree char *size = units_bytes((double)status.st_size);
  if (order.number == POSIX_FADV_WILLNEED && status.st_size > half_the_memory())
    return refuse(steering, "'%s' has %s, which is over half the memory; try 'sequential'", path,
                  size);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  advise_cache(file, status.st_size, order.number);
  close(file);
  order.value.integer = (int64_t)status.st_ino;
  g_strlcpy(order.text, strrchr(path, '/') ? strrchr(path, '/') + 1 : path, sizeof order.text);
  return deliver(steering, &order, 1);
}
