/* Reads /proc. */
#include "instrumenter/wrapper/system/proc.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *proc_read(int pid, const char *name, gsize *size) {
  g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
  char *text;
  return g_file_get_contents(path, &text, size, NULL) ? text : NULL;
}

int proc_parent(int pid) {
  g_autofree char *text = proc_read(pid, "stat", NULL);
  const char *name_end = text ? strrchr(text, ')') : NULL;
  return name_end ? (int)strtol(name_end + strlen(") S"), NULL, 10) : 0;
}

bool proc_is_ours(int pid) {
  g_autofree char *path = g_strdup_printf("/proc/%d", pid);
  struct stat status;
  return stat(path, &status) == 0 && status.st_uid == geteuid();
}

char *proc_own_program(void) { return g_file_read_link("/proc/self/exe", NULL); }

char *proc_installed_file(const char *name) {
  g_autofree char *self = proc_own_program();
  g_autofree char *folder = g_path_get_dirname(self ? self : ".");
  g_autofree char *path = g_build_filename(folder, "../lib/parlance", name, NULL);
  return g_canonicalize_filename(path, NULL);
}

uint64_t proc_clock(void) { return (uint64_t)g_get_monotonic_time() * 1000; }

int proc_kernel_setting(const char *name) {
  g_autofree char *path = g_build_filename("/proc/sys/kernel", name, NULL), *text = NULL;
  return g_file_get_contents(path, &text, NULL, NULL) ? (int)g_ascii_strtoll(text, NULL, 10) : 0;
}
