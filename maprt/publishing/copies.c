/* The first process to create a copy fills it. It gets the original's time once it is whole. */
#include "maprt/publishing/copies.h"

#include "format/copies.h"
#include "maprt/os/system.h"
#include "maprt/publishing/publish.h"

#include <limits.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

enum { UNIT_BYTES = 256 << 10, MOST_UNITS = 256, ROOM_TO_LEAVE = 64 << 20 };

/* Going over the limit on file size would raise SIGXFSZ. */
static bool has_room(long folder, uint64_t size) {
  struct statfs disk = {0};
  system_call(SYS_fstatfs, folder, (long)&disk, 0, 0);
  return system_limit(RLIMIT_FSIZE) == RLIM_INFINITY &&
         disk.f_bavail * disk.f_bsize > size + ROOM_TO_LEAVE;
}

/* A run may start thousands of programs. They share a file whose length is the units taken. */
static bool take_units(long folder, uint64_t size) {
  static const char zeros[MOST_UNITS];
  long units = (long)(size / UNIT_BYTES + 1);
  long counter = system_open(folder, "copied", O_WRONLY | O_CREAT | O_APPEND);
  if (counter < 0) return false;
  bool is_taken = units <= MOST_UNITS &&
                  system_call(SYS_lseek, counter, 0, SEEK_END, 0) + units <= MOST_UNITS &&
                  system_call(SYS_write, counter, (long)zeros, units, 0) == units;
  system_close(counter);
  return is_taken;
}

static void fill(long folder, long copy, const char *path) {
  struct stat status = {0};
  long original = system_open(AT_FDCWD, path, O_RDONLY);
  if (original < 0) return;
  system_call(SYS_fstat, original, (long)&status, 0, 0);
  struct timespec times[] = {status.st_atim, status.st_mtim};
  if (has_room(folder, status.st_size) && take_units(folder, status.st_size) &&
      system_call(SYS_sendfile, copy, original, 0, status.st_size) == status.st_size)
    system_call(SYS_utimensat, copy, 0, (long)times, 0);
  else
    system_call(SYS_ftruncate, copy, 0, 0, 0);
  system_close(original);
}

void copies_keep(const struct segment_module *module) {
  static char folder_path[PATH_MAX];
  if (!*folder_path) publish_copy_folder(folder_path);
  char name[COPY_NAME_SIZE];
  copy_name(module, name);
  long folder = system_open(AT_FDCWD, folder_path, O_PATH);
  if (folder < 0) return;
  long copy = has_room(folder, 0) ? system_open(folder, name, O_WRONLY | O_CREAT | O_EXCL) : -1;
  if (copy >= 0) fill(folder, copy, module->path);
  system_close(copy);
  system_close(folder);
}
