/* It is a process of its own, so that no merge delays a signal on its way to the program, and no
 * fault of the search costs the run. */
#include "cli/launch/searcher.h"

#include "cli/launch/suspects.h"
#include "cli/live/running.h"
#include "cli/live/snapshot_place.h"
#include "cli/live/targets.h"
#include "cli/steering/control.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/model/count_scales.h"
#include "nvmodel/profile/profile.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
  SHORTEST_REST_MILLISECONDS = 100,
  LONGEST_REST_MILLISECONDS = 5000, /* unless a look is slow */
  AGE_PER_REST = 8,
  REST_PER_WORK = 2,
  PATIENCE_MILLISECONDS = 100,
};

struct search {
  struct running run;
  struct suspects suspects;
  const char *snapshot;
};

static void save_shares(const struct search *search) {
  g_autofree char *path = g_build_filename(search->run.segment_folder, COUNT_SCALES_FILE, NULL);
  g_autofree char *text = suspects_describe_shares(&search->suspects);
  g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

/* The snapshot, for the caller to close; NULL on failure. */
static sqlite3 *observe(struct search *search, bool was_refocused) {
  g_autofree char *error = NULL;
  if (!running_merge(&search->run, search->snapshot, &error)) return NULL;
  sqlite3 *snapshot = profile_open(search->snapshot, &error);
  if (snapshot && suspects_observe(&search->suspects, snapshot, was_refocused)) save_shares(search);
  return snapshot;
}

static bool includes(GHashTable *set, GHashTable *subset) {
  FOR_EACH_ENTRY(entry, subset)
  if (!g_hash_table_contains(set, entry.key)) return false;
  return true;
}

static int compare_names(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool refocus(const struct search *search, GHashTable *chosen) {
  unsigned count;
  g_autofree const char **functions = (const char **)g_hash_table_get_keys_as_array(chosen, &count);
  qsort(functions, count, sizeof *functions, compare_names);
  struct steering steering = {search->run.segment_folder, PATIENCE_MILLISECONDS, NULL};
  bool is_sent = steer_focus_only(&steering, functions) != STEER_REFUSED;
  g_free(steering.reason);
  return is_sent;
}

/* A user who pauses the run, or asks for full detail, has the last word. */
static bool is_coarse(const struct search *search) {
  g_autoptr(GPtrArray) targets = targets_read(search->run.segment_folder);
  return targets->len && targets_state(targets->pdata[0])->level == LEVEL_COARSE;
}

/* The time up to a change of focus belongs to the focus before it, so a second look follows. */
static void look(struct search *search) {
  struct suspects *suspects = &search->suspects;
  sqlite3 *snapshot = observe(search, false);
  g_autoptr(GHashTable) chosen =
      snapshot && is_coarse(search) ? suspects_choose(suspects, snapshot) : NULL;
  sqlite3_close(snapshot);
  if (!chosen || (includes(chosen, suspects->in_focus) && includes(suspects->in_focus, chosen)))
    return;
  if (!refocus(search, chosen)) return;
  sqlite3_close(observe(search, true));
  g_hash_table_unref(suspects->in_focus);
  suspects->in_focus = g_steal_pointer(&chosen);
}

/* A merge may be done by a child. */
static int64_t processor_microseconds(void) {
  struct rusage own, children;
  getrusage(RUSAGE_SELF, &own);
  getrusage(RUSAGE_CHILDREN, &children);
  return (own.ru_utime.tv_sec + children.ru_utime.tv_sec) * G_USEC_PER_SEC + own.ru_utime.tv_usec +
         children.ru_utime.tv_usec;
}

static int rest_after(const struct search *search, int64_t work_microseconds) {
  uint64_t age = (uint64_t)g_get_monotonic_time() / 1000 - search->run.facts.start_time / 1000000;
  int rest = (int)CLAMP(age / AGE_PER_REST, SHORTEST_REST_MILLISECONDS, LONGEST_REST_MILLISECONDS);
  return MAX(rest, (int)(REST_PER_WORK * work_microseconds / 1000));
}

static _Noreturn void search_until_closed(const char *folder, const struct run_facts *facts) {
  struct search search = {
      {.segment_folder = (char *)folder, .facts = *facts}, suspects_new(), NULL};
  search.snapshot = snapshot_place(&search.run);
  search.run.facts.is_running = search.run.facts.is_unscaled = true;
  save_shares(&search);
  struct pollfd lifeline = {.fd = STDIN_FILENO, .events = POLLIN};
  for (int64_t work = 0; poll(&lifeline, 1, rest_after(&search, work)) <= 0;) {
    int64_t start = processor_microseconds();
    look(&search);
    work = processor_microseconds() - start;
  }
  sqlite3_close(observe(&search, false));
  snapshot_place_remove();
  _exit(0);
}

void searcher_start(struct companion *searcher, const char *segment_folder,
                    const struct run_facts *facts) {
  if (companion_fork(searcher, COMPANION_IS_SILENT) != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  search_until_closed(segment_folder, facts);
}
