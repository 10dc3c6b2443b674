/* `parlance merge`: joins segments that were gathered by hand. */
#include "cli/live/leftovers.h"
#include "cli/live/running.h"
#include "cli/profiles/output.h"
#include "cli/profiles/places.h"
#include "cli/profiles/segments.h"
#include "cli/usage/message.h"
#include "cli/usage/options.h"
#include "format/copies.h"
#include "nvmodel/containers/for_each.h"
#include "nvmodel/model/count_scales.h"
#include "nvmodel/profile/profile.h"
#include "nvmodel/segments/segment_file.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_OUTPUT "merged" PROFILE_SUFFIX

static const struct command_option output_option =
    PROFILE_OUTPUT("the profile to write (default: " DEFAULT_OUTPUT ")");

/* What tells one process from all others, so that a segment copied twice counts once. */
static char *identity_of(const char *path) {
  struct segment_header header = segments_header(path);
  if (!header.used) return g_strdup(path);
  return g_strdup_printf("%" G_GUINT64_FORMAT " %d %d", header.start_time, header.pid, header.rank);
}

/* Returns how many there are. `run --keep-segments` gives each job a folder in the user's. */
static unsigned find_segments(const char *path, GHashTable *segments) {
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  if (!folder)
    die(STATUS_FAILED, "cannot read '%s': %s; name a folder of segments", path, strerror(errno));
  g_auto(GStrv) files = segment_paths(path);
  for (char **file = files; *file; file++)
    g_hash_table_insert(segments, identity_of(*file), realpath(*file, NULL));
  unsigned count = g_strv_length(files);
  g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(g_free);
  for (const char *name; (name = g_dir_read_name(folder));)
    if (g_str_has_prefix(name, SEGMENTS_PREFIX))
      g_ptr_array_add(jobs, g_build_filename(path, name, NULL));
  if (count || !jobs->len) return count;
  if (jobs->len > 1)
    die(STATUS_FAILED, "'%s' holds %u runs; name the folder of one, such as '%s'", path, jobs->len,
        (char *)jobs->pdata[0]);
  return find_segments(jobs->pdata[0], segments);
}

static _Noreturn void die_without_links(const char *folder, int error) {
  die(STATUS_FAILED, "cannot make links in '%s': %s; set XDG_STATE_HOME to another folder", folder,
      strerror(error));
}

/* One folder of links, numbered because the files of several folders may have the same name. */
static char *gather(const struct output *output, GHashTable *segments) {
  g_autofree char *place = places_choose(NULL);
  const char *parent = place ? place : output->folder;
  char *folder = segments_make_folder(parent);
  if (!folder) die_without_links(parent, errno);
  unsigned number = 0;
  FOR_EACH_ENTRY(segment, segments) {
    g_autofree char *link = g_strdup_printf("%s/%u-%s", folder, number++, basename(segment.value));
    if (symlink(segment.value, link) == 0) continue;
    int error = errno;
    segments_remove_folder(folder);
    die_without_links(parent, error);
  }
  return folder;
}

static void link_companions(const char *folder, const char *source) {
  g_autoptr(GDir) entries = g_dir_open(source, 0, NULL);
  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    if (!g_str_equal(name, COUNT_SCALES_FILE) && !g_str_has_suffix(name, COPY_SUFFIX)) continue;
    g_autofree char *path = g_build_filename(source, name, NULL);
    g_autofree char *link = g_build_filename(folder, name, NULL);
    if (symlink(path, link) && errno != EEXIST) die_without_links(folder, errno);
  }
}

/* The copies of binaries, and what a search left, lie beside the segments. */
static void gather_companions(const char *folder, GHashTable *segments) {
  g_autoptr(GHashTable) sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  FOR_EACH_ENTRY(segment, segments) {
    char *source = g_path_get_dirname(segment.value);
    if (g_hash_table_add(sources, source)) link_companions(folder, source);
  }
}

static int merge(const struct arguments *arguments) {
  const char *name = option_text(arguments, &output_option);
  g_autoptr(GHashTable) segments = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free);
  for (char **folder = arguments->operands; *folder; folder++)
    if (!find_segments(*folder, segments))
      die(STATUS_FAILED, "'%s' holds no segment; get them with 'parlance run --keep-segments'",
          *folder);
  signal(SIGXFSZ, SIG_IGN);
  struct output output = output_prepare(name ? name : DEFAULT_OUTPUT);
  g_autofree char *gathered = gather(&output, segments);
  gather_companions(gathered, segments);
  char *error = NULL;
  g_autoptr(Running) killed = NULL;
  running_state_of(arguments->operands[0], &killed);
  struct run_facts facts = {.command = killed ? killed->facts.command : "parlance merge",
                            .lacks_ending = true,
                            .label = option_text(arguments, &label_option)};
  bool is_written = output_write(&output, gathered, &facts, &error);
  segments_remove_folder(gathered);
  if (!is_written) die(STATUS_FAILED, "%s; make room, or choose another file with -o", error);
  for (char **folder = arguments->operands; *folder; folder++) leftovers_note_merged(*folder);
  output_summarize(&output);
  return 0;
}

const struct command merge_command = {
    .name = "merge",
    .summary = "join the segments of a run into a profile",
    .synopsis = "[OPTIONS] FOLDER...",
    .description =
        "The folders are left as they are. A large program must be where it was when it ran.",
    .operands = OPERANDS_SEVERAL,
    .operand_kind = VALUE_FOLDER,
    .operand_meaning = "a folder of segments",
    .options = OPTIONS(&output_option, &label_option),
    .examples = DEFINITIONS({"parlance merge -o job.parlance host1 host2",
                             "join the segments that were copied from two hosts"}),
    .run = merge,
};
