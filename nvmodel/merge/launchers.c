/* Judges a process by its program's name and place, and by how much it works. */
#include "nvmodel/merge/launchers.h"

#include "format/libraries.h"
#include "nvmodel/containers/for_each.h"

static const double idle_share = 0.1, busy_share = 0.5;
/* A tool that moves more works on the run's data, even if it mostly waits for it. */
enum { FEW_BYTES = 1 << 20 };

/* Their start may be much of a short job, so they are not told by their work. */
static bool is_launcher(const char *path) {
  static const char *const names[] = {"mpirun", "mpiexec",         "orterun",
                                      "orted",  "prterun",         "prte",
                                      "prted",  "hydra_pmi_proxy", "hydra_bstrap_proxy",
                                      "srun",   "salloc",          NULL};
  g_autofree char *name = g_path_get_basename(path);
  return g_strv_contains(names, g_strdelimit(name, ".", '\0'));
}

static bool is_tool(const char *path) {
  static const char *const folders[] = {"/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", NULL};
  return starts_with_any(path, folders);
}

enum process_kind process_kind_of(const struct segment_file *segment, uint64_t end_time) {
  if (segment->header.flags & SEGMENT_ATTACHED) return PROCESS_INSTRUMENTED; /* it was asked for */
  if (segment->header.rank_count) return PROCESS_RANK;
  if (segment->units->len) return PROCESS_INSTRUMENTED;
  if (is_launcher(segment_program(segment))) return PROCESS_LAUNCHER;
  double life = end_time - segment->header.start_time, work = 0, bytes = 0;
  FOR_EACH(const struct thread_record, entry, segment->records) {
    struct segment_record record = entry->record;
    if (record.kind == RECORD_WAIT && record.wait_kind == WAIT_COLLECTIVE) return PROCESS_BUSY;
    if (record.kind == RECORD_SAMPLE) work += record.sample.time;
    if (record.kind == RECORD_TRANSFER) bytes += record.transfer.bytes;
  }
  bool is_light_tool = is_tool(segment_program(segment)) && bytes < FEW_BYTES;
  if (work <= idle_share * life) return is_light_tool ? PROCESS_IDLE_TOOL : PROCESS_IDLE;
  return is_light_tool && work <= busy_share * life ? PROCESS_TOOL : PROCESS_BUSY;
}

bool process_kind_is_left_out(enum process_kind kind, enum process_kind highest) {
  switch (kind) {
  case PROCESS_LAUNCHER:
  case PROCESS_IDLE_TOOL: return highest > kind;
  case PROCESS_IDLE: return highest >= PROCESS_INSTRUMENTED;
  case PROCESS_TOOL: return highest == PROCESS_RANK;
  default: return false;
  }
}
