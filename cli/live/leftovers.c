/* A run that is killed, or cannot write its profile, leaves its notice among its segments. */
#include "cli/live/leftovers.h"

#include "cli/live/running.h"
#include "cli/profiles/places.h"
#include "cli/profiles/segments.h"
#include "cli/usage/message.h"
#include "nvmodel/segments/segment_file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define MERGED_MARK "merged-by-hand"

enum { DAY_SECONDS = 24 * 60 * 60, DAYS_FOR_RECOVERY = 30 };

static void add_folders(GStrvBuilder *folders, const char *parent) {
  g_autoptr(GDir) entries = g_dir_open(parent, 0, NULL);
  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    if (!g_str_has_prefix(name + (*name == '.'), SEGMENTS_PREFIX)) continue;
    g_autofree char *path = g_build_filename(parent, name, NULL);
    g_strv_builder_add(folders, path);
  }
}

/* Those in the places, and in ALSO_IN unless that is NULL. */
static char **segment_folders(const char *also_in) {
  g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
  g_auto(GStrv) places = places_existing();
  for (char **place = places; *place; place++) add_folders(folders, *place);
  if (also_in) add_folders(folders, also_in);
  return g_strv_builder_end(folders);
}

static bool was_merged(const char *segment_folder) {
  g_autofree char *mark = g_build_filename(segment_folder, MERGED_MARK, NULL);
  return access(mark, F_OK) == 0;
}

static char *word_advice(const char *segments, const char *folder, const struct running *run,
                         enum running_state state) {
  g_autofree char *profile =
      g_build_filename(g_str_equal(folder, ".") ? "" : folder, basename(run->profile), NULL);
  g_autofree char *from = shell_word(segments), *to = shell_word(profile);
  return g_strdup_printf("%s recover it with 'parlance merge -o %s %s'",
                         state == RUN_ELSEWHERE
                             ? "a run on another host has not written its profile; if it has ended,"
                             : "an earlier run did not get to write its profile;",
                         to, from);
}

char *leftovers_advice(const char *folder, bool any_host) {
  g_autofree char *real = realpath(folder, NULL);
  g_auto(GStrv) folders = segment_folders(folder);
  for (char **segments = folders; *segments; segments++) {
    g_autoptr(Running) run = NULL;
    enum running_state state = running_state_of(*segments, &run);
    if (state != RUN_GONE && !(state == RUN_ELSEWHERE && any_host)) continue;
    g_autofree char *meant_for = g_path_get_dirname(run->profile);
    if (!g_strcmp0(meant_for, real) && !was_merged(*segments) && segments_exist(*segments))
      return word_advice(*segments, folder, run, state);
  }
  return NULL;
}

void leftovers_note_merged(const char *segment_folder) {
  g_autoptr(Running) run = NULL;
  g_auto(GStrv) places = places_existing();
  if (running_state_of(segment_folder, &run) == RUN_GOING || segments_are_in_use(segment_folder))
    return;
  g_autofree char *mark = g_build_filename(segment_folder, MERGED_MARK, NULL);
  for (char **place = places; *place; place++)
    if (places_is_inside(segment_folder, *place)) g_file_set_contents(mark, "", 0, NULL);
}

static bool has_changed_since(const char *path, time_t time) {
  struct stat status;
  return stat(path, &status) || status.st_mtime >= time;
}

static bool is_untouched(const char *segment_folder, int days) {
  time_t limit = time(NULL) - (time_t)days * DAY_SECONDS;
  if (has_changed_since(segment_folder, limit)) return false;
  g_auto(GStrv) paths = segment_paths(segment_folder);
  for (char **path = paths; *path; path++)
    if (has_changed_since(*path, limit)) return false;
  return true;
}

/* A folder with no notice is being made, or waits for a job's late ranks. */
static bool is_needless(const char *segment_folder) {
  g_autoptr(Running) run = NULL;
  enum running_state state = running_state_of(segment_folder, &run);
  if (state == RUN_GOING) return false;
  if (was_merged(segment_folder)) return state != RUN_ELSEWHERE || is_untouched(segment_folder, 1);
  return is_untouched(segment_folder, state == RUN_UNKNOWN ? 1 : DAYS_FOR_RECOVERY);
}

void leftovers_sweep(void) {
  g_auto(GStrv) folders = segment_folders(NULL);
  for (char **folder = folders; *folder; folder++)
    if (is_needless(*folder)) segments_remove_folder(*folder);
}
