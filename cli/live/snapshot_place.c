/* Makes the folder, and holds signals back until its sweeper is there. */
#include "cli/live/snapshot_place.h"

#include "cli/profiles/files.h"
#include "cli/profiles/output.h"
#include "cli/profiles/places.h"
#include "cli/system/companion.h"
#include "cli/usage/message.h"
#include "instrumenter/wrapper/system/proc.h"
#include "nvmodel/profile/profile.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static struct {
  char *path;
  struct companion sweeper;
} place;

void snapshot_place_remove(void) { companion_finish(&place.sweeper); }

/* The run's own search has no working folder, and shares the program's TMPDIR. */
static const char *parent_for(const struct running *run) {
  bool is_in_sight = !run->working_folder || places_is_inside(g_get_tmp_dir(), run->working_folder);
  return is_in_sight ? run->segment_folder : g_get_tmp_dir();
}

const char *snapshot_place(const struct running *run) {
  if (place.path) return place.path;
  sigset_t all, usual;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &usual);
  g_autofree char *folder = g_build_filename(parent_for(run), "parlance-live-XXXXXX", NULL);
  int error = mkdtemp(folder) ? companion_start_sweeper(&place.sweeper, folder) : errno;
  if (error) {
    rmdir(folder);
    die(STATUS_FAILED, "cannot make a folder in '%s': %s; set TMPDIR to a writable folder",
        parent_for(run), g_strerror(error));
  }
  sigprocmask(SIG_SETMASK, &usual, NULL);
  signal(SIGXFSZ, SIG_IGN);
  atexit(snapshot_place_remove);
  return place.path = g_build_filename(folder, "snapshot" PROFILE_SUFFIX, NULL);
}

static char *unused_name(const char *profile) {
  for (int number = 1;; number++) {
    g_autofree char *suffix = g_strdup_printf(".snapshot-%d" PROFILE_SUFFIX, number);
    char *name = files_with_suffix(profile, suffix);
    if (access(name, F_OK)) return name;
    g_free(name);
  }
}

char *snapshot_keep(const struct running *run, const char *given) {
  char *name = given ? g_strdup(given) : unused_name(run->profile);
  static struct output output; /* which owns its names for good */
  output = output_prepare(name);
  char *error = NULL;
  struct run_facts facts = run->facts;
  facts.end_time = proc_clock();
  if (!output_write(&output, run->segment_folder, &facts, &error)) die(STATUS_FAILED, "%s", error);
  sqlite3_close(output.written);
  output_mention_earlier(&output);
  return name;
}
