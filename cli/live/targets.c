/* Reads the segments in a run's folder, and keeps those of the processes that are at work. */
#include "cli/live/targets.h"

#include "instrumenter/wrapper/system/proc.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/model/nouns.h"
#include "nvmodel/segments/settings.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

/* A process that is sampled less often than this, in nanoseconds, only starts others. */
static const uint64_t launchers_sample_gap = 50000000;

const struct segment_steering *targets_state(const struct segment_file *target) {
  return &g_array_index(target->steering, struct segment_steering, 0);
}

const struct segment_parameter *targets_parameter(const struct segment_file *target,
                                                  const char *name) {
  const struct segment_parameter *parameter = parameter_named(target, name);
  return parameter && parameter->type != PARAMETER_WITHDRAWN ? parameter : NULL;
}

bool targets_has_openmp(const struct segment_file *target) {
  FOR_EACH(struct segment_module, module, target->modules) {
    const char *name = file_name(module->path);
    if (g_str_has_prefix(name, "libgomp") || g_str_has_prefix(name, "libomp") ||
        g_str_has_prefix(name, "libiomp"))
      return true;
  }
  return false;
}

/* A rank may be on another host. */
static bool is_listening(const struct segment_file *segment) {
  const struct segment_header *header = &segment->header;
  return segment->steering->len && !(header->flags & SEGMENT_ENDED) && header->pid > 0 &&
         (header->rank_count || kill(header->pid, 0) == 0 || errno == EPERM);
}

static bool is_at_work(const struct segment_file *segment) {
  uint64_t life = proc_clock() - segment->header.start_time;
  return segment->units->len || segment->parameters->len || segment->header.rank_count ||
         targets_has_openmp(segment) ||
         targets_state(segment)->samples > 4 + life / launchers_sample_gap;
}

static int compare_targets(const void *left, const void *right) {
  const struct segment_header *a = &(*(struct segment_file *const *)left)->header;
  const struct segment_header *b = &(*(struct segment_file *const *)right)->header;
  if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
  return (a->start_time > b->start_time) - (a->start_time < b->start_time);
}

GPtrArray *targets_read(const char *folder) {
  g_autoptr(GPtrArray) working = g_ptr_array_new_with_free_func((GDestroyNotify)segment_file_free);
  g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func((GDestroyNotify)segment_file_free);
  g_auto(GStrv) paths = segment_paths(folder);
  for (char **path = paths; *path; path++) {
    const char *fault;
    struct segment_file *segment = segment_file_read(*path, DEPTH_NO_RECORDS, &fault);
    if (segment && is_listening(segment))
      g_ptr_array_add(is_at_work(segment) ? working : others, segment);
    else
      segment_file_free(segment);
  }
  GPtrArray *targets = g_ptr_array_ref(working->len ? working : others);
  g_ptr_array_sort(targets, compare_targets);
  return targets;
}
