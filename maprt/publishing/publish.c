/* The name of the segment's file, and the moment of its creation. */
#include "maprt/publishing/publish.h"

#include "format/settings.h"
#include "maprt/publishing/copies.h"
#include "maprt/publishing/machine.h"
#include "maprt/segment/segment.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { NAME_ROOM = 64, BUSY_SAMPLES = 4 };

static char path[PATH_MAX];
static char *name;
static int32_t rank;
static bool tried, may_be_remote;
static int samples;
static const struct segment_module *copied;

static const char *rank_in_environment(void) {
  static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};
  const char *value = NULL;
  for (size_t i = 0; !value && i < sizeof variables / sizeof *variables; i++)
    value = getenv(variables[i]);
  return value;
}

static bool is_on_merging_host(void) {
  const char *merging = getenv(SEGMENT_HOST_VARIABLE);
  struct utsname system;
  return merging && uname(&system) == 0 && strcmp(merging, system.nodename) == 0;
}

static bool use_folder(const char *folder) {
  name = path;
  if (*folder != '/') { /* the program may change folder before the file is made */
    if (!getcwd(path, sizeof path - NAME_ROOM)) return false;
    name = strchr(path, '\0');
    *name++ = '/';
  }
  if ((size_t)(name - path) + strlen(folder) + NAME_ROOM > sizeof path) return false;
  name = stpcpy(stpcpy(name, folder), "/");
  return access(path, W_OK) == 0;
}

/* On the merging host, a missing folder means that the run is over. The name alone does not tell
 * that host, since containers may share one. */
bool publish_prepare(void) {
  const char *folder = getenv(SEGMENT_FOLDER_VARIABLE), *rank_text = rank_in_environment();
  if (!folder || !*folder) return false;
  rank = rank_text ? (int32_t)strtol(rank_text, NULL, 10) : 0;
  may_be_remote = rank_text || !is_on_merging_host();
  if (use_folder(folder)) return true;
  const char *fallback = getenv(SEGMENT_FALLBACK_VARIABLE);
  if (!fallback || !may_be_remote) return false;
  mkdir(fallback, 0700);
  return use_folder(fallback);
}

char *publish_copy_folder(char *copy) { return mempcpy(copy, path, (size_t)(name - path)); }

void publish_with_copy(const struct segment_module *program) { copied = program; }

void publish_set_rank(void) { segment->rank = rank; }

/* The time keeps apart the programs that one process execs, and sorts the files by age. */
static void set_name(uint64_t time, uint64_t pid) {
  text_format(name, TEXT_END(path), "%016lx-%016lx" SEGMENT_SUFFIX, time, pid);
}

/* What the merge needs beside the records. */
static void describe_process(void) {
  machine_record();
  if (copied) copies_keep(copied);
}

void publish(void) {
  if (tried || segment_is_published()) return;
  tried = true;
  set_name(segment->start_time, (uint64_t)segment->pid);
  if (!segment_publish(path)) segment_publish_empty(path);
  describe_process();
}

void publish_absence(void) {
  set_name(system_time(CLOCK_MONOTONIC), (uint64_t)system_call(SYS_getpid, 0, 0, 0, 0));
  segment_publish_empty(path);
}

void publish_if_first(void) {
  stpcpy(name, "0" SEGMENT_SUFFIX);
  if (segment_publish(path)) describe_process();
}

void publish_if_busy(void) {
  if (samples < BUSY_SAMPLES) samples++;
  if (samples == BUSY_SAMPLES) publish();
}

void publish_end(void) {
  if (segment_is_published() && may_be_remote) segment_flush();
  if (!segment_is_published() && tried) segment_save(path);
}

void publish_forget(void) {
  tried = false;
  samples = 0;
}
