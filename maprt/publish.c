/* The name of the segment's file, and the moment of its creation. */
#include "maprt/publish.h"

#include "maprt/segment.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NAME_ROOM = 64, BUSY_SAMPLES = 4, HEX_DIGITS = 16 };

static char path[PATH_MAX];
static char *name;
static int32_t rank;
static bool tried;
static int samples;

static int32_t rank_from_environment(void) {
  static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};
  for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
    const char *value = getenv(variables[i]);
    if (value) return (int32_t)strtol(value, NULL, 10);
  }
  return 0;
}

bool publish_prepare(void) {
  const char *folder = getenv(SEGMENT_FOLDER_VARIABLE);
  if (!folder || !*folder) return false;
  name = path;
  if (*folder != '/') { /* the program may change folder before the file is made */
    if (!getcwd(path, sizeof path - NAME_ROOM)) return false;
    name = strchr(path, '\0');
    *name++ = '/';
  }
  if ((size_t)(name - path) + strlen(folder) + NAME_ROOM > sizeof path) return false;
  name = stpcpy(name, folder);
  *name++ = '/';
  rank = rank_from_environment();
  return access(path, W_OK) == 0;
}

char *publish_copy_folder(char *copy) { return mempcpy(copy, path, (size_t)(name - path)); }

void publish_set_rank(void) { segment->rank = rank; }

static char *append_hex(char *text, uint64_t number) {
  for (int digit = HEX_DIGITS - 1; digit >= 0; digit--)
    *text++ = "0123456789abcdef"[number >> (4 * digit) & 15];
  return text;
}

/* The time keeps apart the programs that one process execs, and sorts the files by age. */
static void set_name(uint64_t time, uint64_t pid) {
  char *end = append_hex(name, time);
  *end++ = '-';
  stpcpy(append_hex(end, pid), SEGMENT_SUFFIX);
}

void publish(void) {
  if (tried || segment_is_published()) return;
  tried = true;
  set_name(segment->start_time, (uint64_t)segment->pid);
  if (!segment_publish(path)) segment_publish_empty(path);
}

void publish_absence(void) {
  set_name(system_time(CLOCK_MONOTONIC), (uint64_t)system_call(SYS_getpid, 0, 0, 0, 0));
  segment_publish_empty(path);
}

void publish_if_first(void) {
  stpcpy(name, "0" SEGMENT_SUFFIX);
  segment_publish(path);
}

void publish_if_busy(void) {
  if (samples < BUSY_SAMPLES) samples++;
  if (samples == BUSY_SAMPLES) publish();
}

void publish_forget(void) {
  tried = false;
  samples = 0;
}
