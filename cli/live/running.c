/* A run keeps a notice among its segments, and holds it open. Others find it through /proc, so
 * there is no registry to go stale, and no lock that a reader could keep from the run. */
#include "cli/live/running.h"

#include "cli/profiles/segments.h"
#include "cli/system/launcher.h"
#include "cli/usage/message.h"
#include "format/settings.h"
#include "instrumenter/wrapper/system/proc.h"
#include "nvmodel/merge/quarantine.h"
#include "nvmodel/segments/segment_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NOTICE_PREFIX "running-"

/* The notice is these texts, each ended by a null. */
enum { COMMAND, PROFILE, WORKING_FOLDER, START_TIME, BUDGET, IS_EXACT, NOTICE_FIELDS };

static struct {
  char *path;
  int file;
} own_notice;

static void add_field(GString *notice, const char *text) {
  g_string_append_len(notice, text, (gssize)strlen(text) + 1);
}

static GString *compose_notice(const char *profile, const struct run_facts *facts) {
  GString *notice = g_string_new(NULL);
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  g_autofree char *here = realpath(".", NULL);
  add_field(notice, facts->command);
  add_field(notice, profile);
  add_field(notice, here ? here : "");
  g_snprintf(number, sizeof number, "%" G_GUINT64_FORMAT, facts->start_time);
  add_field(notice, number);
  add_field(notice, g_ascii_dtostr(number, sizeof number, facts->budget));
  add_field(notice, facts->is_exact ? "1" : "0");
  return notice;
}

void running_announce(const char *segment_folder, const char *profile,
                      const struct run_facts *facts) {
  g_autofree char *path =
      g_strdup_printf("%s/" NOTICE_PREFIX "%s-%d", segment_folder, g_get_host_name(), getpid());
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
  if (file < 0) return;
  g_autoptr(GString) notice = compose_notice(profile, facts);
  /* Under `ulimit -f`, a run that cannot be found is better than none. */
  void (*handler)(int) = signal(SIGXFSZ, SIG_IGN);
  bool is_whole = write(file, notice->str, notice->len) == (ssize_t)notice->len;
  signal(SIGXFSZ, handler);
  own_notice.file = move_past_streams(file);
  own_notice.path = g_steal_pointer(&path);
  if (!is_whole) running_withdraw();
}

void running_withdraw(void) {
  if (!own_notice.path) return;
  unlink(own_notice.path);
  close(own_notice.file);
  running_abandon();
}

void running_abandon(void) { g_clear_pointer(&own_notice.path, g_free); }

void running_free(struct running *run) {
  if (!run) return;
  g_free(run->segment_folder);
  g_free(run->profile);
  g_free(run->working_folder);
  g_free((char *)run->facts.command);
  g_free(run);
}

static struct running *read_notice(const char *path, int pid) {
  g_autofree char *text = NULL;
  gsize size;
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, &size, NULL))
    return NULL;
  const char *fields[NOTICE_FIELDS], *next = text;
  for (int i = 0; i < NOTICE_FIELDS; i++) {
    fields[i] = next;
    next += strlen(next) + 1;
    if (next > text + size) return NULL;
  }
  struct running run = {pid,
                        g_path_get_dirname(path),
                        g_strdup(fields[PROFILE]),
                        g_strdup(fields[WORKING_FOLDER]),
                        {.command = g_strdup(fields[COMMAND]),
                         .start_time = g_ascii_strtoull(fields[START_TIME], NULL, 10),
                         .budget = g_ascii_strtod(fields[BUDGET], NULL),
                         .is_exact = *fields[IS_EXACT] == '1',
                         .is_running = true}};
  return g_memdup2(&run, sizeof run);
}

/* Spares us the descriptors of all other processes. The program may have any name. */
static bool may_be_run(int pid) {
  gsize size;
  g_autofree char *words = proc_is_ours(pid) ? proc_read(pid, "cmdline", &size) : NULL;
  return words && (memmem(words, size, "\0run", sizeof "\0run") ||
                   memmem(words, size, "\0attach", sizeof "\0attach"));
}

static struct running *announced_by(int pid) {
  if (!may_be_run(pid)) return NULL;
  g_autofree char *folder = g_strdup_printf("/proc/%d/fd", pid);
  g_autofree char *ending = g_strdup_printf("/" NOTICE_PREFIX "%s-%d", g_get_host_name(), pid);
  g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
  for (const char *name; files && (name = g_dir_read_name(files));) {
    g_autofree char *link = g_build_filename(folder, name, NULL);
    g_autofree char *path = g_file_read_link(link, NULL);
    if (path && g_str_has_suffix(path, ending)) return read_notice(path, pid);
  }
  return NULL;
}

int running_parse_pid(const char *word) {
  guint64 pid;
  return g_ascii_string_to_unsigned(word, 10, 1, G_MAXINT, &pid, NULL) ? (int)pid : 0;
}

static enum running_state state_of_notice(const char *name, int pid) {
  g_autofree char *local = g_strdup_printf(NOTICE_PREFIX "%s-%d", g_get_host_name(), pid);
  if (!g_str_equal(name, local)) return RUN_ELSEWHERE;
  g_autoptr(Running) run = announced_by(pid);
  return run ? RUN_GOING : RUN_GONE;
}

enum running_state running_state_of(const char *segment_folder, struct running **run) {
  enum running_state all = RUN_UNKNOWN;
  g_autoptr(GDir) entries = g_dir_open(segment_folder, 0, NULL);
  for (const char *name; entries && all != RUN_GOING && (name = g_dir_read_name(entries));) {
    if (!g_str_has_prefix(name, NOTICE_PREFIX)) continue;
    int pid = running_parse_pid(strrchr(name, '-') + 1);
    enum running_state state = state_of_notice(name, pid);
    g_autofree char *path = g_build_filename(segment_folder, name, NULL);
    /* A run that has ended meanwhile took its notice along. */
    struct running *told = state > all ? read_notice(path, pid) : NULL;
    if (!told) continue;
    running_free(*run);
    *run = told;
    all = state;
  }
  return all;
}

static gboolean is_in_folder(const void *run, const void *segment_folder) {
  return g_str_equal(((const struct running *)run)->segment_folder, segment_folder);
}

/* The ranks of a job are one run, which began with the first of them. */
static void add_once(GPtrArray *runs, struct running *run) {
  unsigned at;
  if (!g_ptr_array_find_with_equal_func(runs, run->segment_folder, is_in_folder, &at)) {
    g_ptr_array_add(runs, run);
    return;
  }
  struct running *known = runs->pdata[at];
  bool is_first = run->facts.start_time < known->facts.start_time;
  if (is_first) runs->pdata[at] = run;
  running_free(is_first ? known : run);
}

static int newest_first(const void *left, const void *right) {
  const struct running *a = *(struct running *const *)left, *b = *(struct running *const *)right;
  return (a->facts.start_time < b->facts.start_time) - (a->facts.start_time > b->facts.start_time);
}

/* Newest first. */
static GPtrArray *running_list(void) {
  GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)running_free);
  g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
  for (const char *name; processes && (name = g_dir_read_name(processes));) {
    int pid = running_parse_pid(name);
    struct running *run = pid ? announced_by(pid) : NULL;
    if (run) add_once(runs, run);
  }
  g_ptr_array_sort(runs, newest_first);
  return runs;
}

static struct running *newest_that(GEqualFunc fits, const void *clue) {
  g_autoptr(GPtrArray) runs = running_list();
  unsigned at;
  bool is_found = g_ptr_array_find_with_equal_func(runs, clue, fits, &at);
  return is_found ? g_ptr_array_steal_index(runs, at) : NULL;
}

static gboolean is_launched_by(const void *run, const void *launcher) {
  for (int pid = ((const struct running *)run)->pid; pid > 1; pid = proc_parent(pid))
    if (pid == GPOINTER_TO_INT(launcher)) return true;
  return false;
}

/* A process whose parent has ended is still told where its segments go. */
static struct running *inherited_by(int pid) {
  gsize size;
  g_autofree char *entries = proc_read(pid, "environ", &size);
  for (const char *entry = entries; entry && entry < entries + size; entry += strlen(entry) + 1)
    if (g_str_has_prefix(entry, SEGMENT_FOLDER_VARIABLE "="))
      return newest_that(is_in_folder, strchr(entry, '=') + 1);
  return NULL;
}

static gboolean is_attached_to(const void *run, const void *pid) {
  g_auto(GStrv) paths = segment_paths(((const struct running *)run)->segment_folder);
  for (char **path = paths; *path; path++) {
    struct segment_header header = segments_header(*path);
    if (header.flags & SEGMENT_ATTACHED && header.pid == GPOINTER_TO_INT(pid)) return true;
  }
  return false;
}

/* The run of a `parlance run` or `attach`, of any process that it profiles, or of its MPI launcher;
 * else NULL. */
static struct running *running_of_pid(int pid) {
  for (int above = pid; above > 0; above = proc_parent(above)) {
    g_autoptr(Running) run = announced_by(above);
    if (run) return newest_that(is_in_folder, run->segment_folder);
  }
  if (!proc_is_ours(pid)) return NULL;
  g_autofree char *program = proc_read(pid, "cmdline", NULL);
  if (program && launcher_is_one(program)) return newest_that(is_launched_by, GINT_TO_POINTER(pid));
  struct running *run = inherited_by(pid);
  return run ? run : newest_that(is_attached_to, GINT_TO_POINTER(pid));
}

static gboolean writes(const void *run, const void *profile) {
  return g_str_equal(((const struct running *)run)->profile, profile);
}

struct running *running_of_profile(const char *path) {
  g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
  g_autofree char *resolved = realpath(path, NULL), *parent = realpath(folder, NULL);
  if (!resolved && parent) resolved = g_build_filename(parent, name, NULL);
  return resolved ? newest_that(writes, resolved) : NULL;
}

static gboolean belongs_to(const void *element, const void *folder) {
  const struct running *run = element;
  g_autofree char *written_to = g_path_get_dirname(run->profile);
  return !g_strcmp0(run->working_folder, folder) || !g_strcmp0(written_to, folder);
}

struct running *running_here(void) {
  g_autofree char *here = realpath(".", NULL);
  return newest_that(belongs_to, here);
}

static _Noreturn void die_of_several(const GPtrArray *runs) {
  GString *list = g_string_new(NULL);
  for (unsigned i = 0; i < runs->len; i++) {
    const struct running *run = runs->pdata[i];
    g_string_append_printf(list, "%s%d (%.60s)", i ? ", " : "", run->pid, run->facts.command);
  }
  die(STATUS_FAILED, "%u runs are going; give the PID of one: %s", runs->len, list->str);
}

static struct running *only_run(void) {
  g_autoptr(GPtrArray) runs = running_list();
  g_autofree char *here = realpath(".", NULL);
  if (!runs->len) die(STATUS_FAILED, "no run is going; start one with 'parlance run PROGRAM'");
  unsigned nearby = 0, chosen = 0;
  for (unsigned i = 0; i < runs->len; i++) {
    if (!belongs_to(runs->pdata[i], here)) continue;
    nearby++;
    chosen = i;
  }
  if (runs->len > 1 && nearby != 1) die_of_several(runs);
  return g_ptr_array_steal_index(runs, chosen);
}

static _Noreturn void die_of_pid(int pid) {
  if (kill(pid, 0) && errno == ESRCH)
    die(STATUS_FAILED, "there is no process %d; give the PID of a 'parlance run' that is going",
        pid);
  if (!proc_is_ours(pid))
    die(STATUS_FAILED, "process %d is not being profiled by you: it belongs to another user", pid);
  die(STATUS_FAILED,
      "process %d is not being profiled; use 'parlance attach %d', or start it with 'parlance run "
      "PROGRAM'",
      pid, pid);
}

struct running *running_choose(const char *word) {
  if (!word) return only_run();
  int pid = running_parse_pid(word);
  struct running *run = pid ? running_of_pid(pid) : running_of_profile(word);
  if (run) return run;
  if (pid) die_of_pid(pid);
  die(STATUS_FAILED, "'%s' is no PID, and no run is going to write it; give the PID of a run",
      word);
}

bool running_is_going(const struct running *run) {
  g_autoptr(Running) same = announced_by(run->pid);
  if (same && is_in_folder(same, run->segment_folder)) return true;
  g_autoptr(Running) other_rank = newest_that(is_in_folder, run->segment_folder);
  return other_rank != NULL;
}

bool running_merge(const struct running *run, const char *profile_path, char **error) {
  struct run_facts facts = run->facts;
  facts.end_time = proc_clock();
  return merge_in_quarantine(run->segment_folder, &facts, profile_path, NULL, error);
}
