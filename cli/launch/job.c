/* Each rank leaves a mark in the job's folder when it starts, and another when it ends. Creating a
 * file exclusively is the only lock, since not every shared file system has `flock`. */
#include "cli/launch/job.h"

#include "cli/profiles/segments.h"
#include "instrumenter/wrapper/system/proc.h"
#include "instrumenter/wrapper/system/scratch.h"
#include "nvmodel/model/count_scales.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define STARTED "started-"
#define ENDED "ended-"
#define MERGING "merging"
#define FAILURE "failure"

enum {
  MOST_PARTIAL_MERGES = 16,
  POLL_MICROSECONDS = 20000,
  GRACE_POLLS = 25, /* Open MPI gives a second between its two signals */
  MERGE_POLLS = 6000,
  KEY_DIGITS = 10,
  SIGNAL_UNIT = 256,
};

static bool read_number(const char *variable, unsigned *number) {
  const char *text = getenv(variable);
  guint64 value;
  if (!text || !g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &value, NULL)) return false;
  *number = (unsigned)value;
  return true;
}

static bool has_one_host(unsigned size) {
  unsigned number;
  if (read_number("OMPI_COMM_WORLD_LOCAL_SIZE", &number) || read_number("MPI_LOCALNRANKS", &number))
    return number == size;
  return (read_number("SLURM_STEP_NUM_NODES", &number) || read_number("SLURM_NNODES", &number)) &&
         number == 1;
}

/* A launcher inside a Slurm step knows better than the step, so Slurm is last. A batch script has
 * a rank too, but is no step. */
struct job job_from_environment(void) {
  static const char *const variables[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                             {"PMI_RANK", "PMI_SIZE"},
                                             {"PMIX_RANK", "PMIX_SIZE"},
                                             {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
  struct job job = {0};
  for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
    if (read_number(variables[i][0], &job.rank) && read_number(variables[i][1], &job.size)) break;
  job.has_terminal = getenv("SLURM_PTY_PORT") != NULL;
  job.has_one_host = has_one_host(job.size);
  return job.size > 1 && job.rank < job.size ? job : (struct job){0};
}

/* MPICH's launcher puts no name for the job in the environment. Its proxy on each host is told
 * where to reach it, which is as good. */
static char *hydra_address(void) {
  for (int pid = getppid(); pid > 1; pid = proc_parent(pid)) {
    gsize size;
    g_autofree char *words = proc_read(pid, "cmdline", &size);
    if (!words) break;
    if (!strstr(words, "hydra_pmi_proxy")) continue;
    for (const char *word = words; word < words + size; word += strlen(word) + 1)
      if (!strcmp(word, "--control-port")) return g_strdup(word + strlen(word) + 1);
  }
  return NULL;
}

/* The same for all ranks of a job. */
static char *job_key(const struct job *job, const char *profile_folder) {
  static const char *const variables[] = {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports",
                                          "PMI_JOBID", "SLURM_JOB_ID", "SLURM_STEP_ID"};
  g_autofree char *address = hydra_address();
  g_autoptr(GString) facts = g_string_new(address);
  g_string_append_printf(facts, " %u %s", job->size, profile_folder);
  for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
    const char *value = getenv(variables[i]);
    g_string_append_printf(facts, " %s", value ? value : "");
  }
  return g_compute_checksum_for_string(G_CHECKSUM_SHA256, facts->str, -1);
}

/* Returns zero or an errno, which is EEXIST if the mark was there. */
static int mark_with(const char *folder, const char *name, const char *text) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return errno;
  int error = write(file, text, strlen(text)) < 0 ? errno : 0;
  close(file);
  return error;
}

static bool has_mark(const struct job *job, const char *name) {
  g_autofree char *path = g_build_filename(job->folder, name, NULL);
  return access(path, F_OK) == 0;
}

/* A rank on duty that has not seen this one's mark may take the folder away. */
static int enter(const struct job *job) {
  g_autofree char *mark = g_strdup_printf(STARTED "%u", job->rank);
  int error = mark_with(job->folder, mark, "");
  for (int poll = 0; !error && poll < MERGE_POLLS && has_mark(job, MERGING); poll++)
    g_usleep(POLL_MICROSECONDS);
  return error || has_mark(job, mark) ? error : ENOENT;
}

/* The numbers of the job's folders in PARENT lie from `*first` to before the result. */
static unsigned find_numbers(const struct job *job, const char *parent, unsigned *first) {
  g_autoptr(GDir) entries = g_dir_open(parent, 0, NULL);
  guint64 number, least = G_MAXINT, end = 0;
  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    if (!g_str_has_prefix(name, job->name) ||
        !g_ascii_string_to_unsigned(name + strlen(job->name), 10, 0, G_MAXINT, &number, NULL))
      continue;
    least = MIN(least, number);
    end = MAX(end, number + 1);
  }
  *first = (unsigned)MIN(least, end);
  return (unsigned)end;
}

/* A script may profile several commands in one job. A folder that has this rank's mark belongs to
 * an earlier one, and a folder that another rank has made comes before a new one. */
static int join_in(struct job *job, const char *parent) {
  unsigned number, end = find_numbers(job, parent, &number);
  for (;; number++) {
    g_free(job->folder);
    job->folder = g_strdup_printf("%s/%s%u", parent, job->name, number);
    if (number >= end && mkdir(job->folder, 0700) && errno != EEXIST) return errno;
    int error = enter(job);
    if (error != EEXIST && error != ENOENT) return error;
  }
}

int job_join(struct job *job, const char *parent, const char *profile_folder) {
  g_autofree char *key = job_key(job, profile_folder);
  job->name = g_strdup_printf(SEGMENTS_PREFIX "%.*s-", KEY_DIGITS, key);
  return join_in(job, parent);
}

void job_leave(const struct job *job, const struct run_facts *facts) {
  g_autofree char *ending = g_strdup_printf("%d", facts->signal * SIGNAL_UNIT + facts->exit_status);
  if (facts->signal || facts->exit_status) mark_with(job->folder, FAILURE, ending);
  g_autofree char *mark = g_strdup_printf(ENDED "%u", job->rank);
  mark_with(job->folder, mark, "");
}

void job_read_ending(const struct job *job, struct run_facts *facts) {
  g_autofree char *path = g_build_filename(job->folder, FAILURE, NULL), *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL)) return;
  int ending = (int)strtol(text, NULL, 10);
  facts->signal = ending / SIGNAL_UNIT;
  facts->exit_status = ending % SIGNAL_UNIT;
}

bool job_is_first_to(const struct job *job, const char *deed) {
  return mark_with(job->folder, deed, "") == 0;
}

/* A folder that is gone has been merged, and so all ranks had their marks. */
static unsigned count_marks(const struct job *job, const char *prefix) {
  g_autoptr(GDir) folder = g_dir_open(job->folder, 0, NULL);
  if (!folder) return job->size;
  unsigned count = 0;
  for (const char *name; (name = g_dir_read_name(folder));) count += g_str_has_prefix(name, prefix);
  return count;
}

static bool all_have(const struct job *job, const char *prefix) {
  return count_marks(job, prefix) >= job->size;
}

static bool all_soon_have(const struct job *job, const char *prefix) {
  for (int poll = 0; poll < GRACE_POLLS; poll++) {
    if (all_have(job, prefix)) return true;
    g_usleep(POLL_MICROSECONDS);
  }
  return false;
}

static bool lock(const struct job *job) {
  for (int poll = 0; poll < MERGE_POLLS; poll++) {
    int error = mark_with(job->folder, MERGING, "");
    if (error != EEXIST) return error == 0;
    g_usleep(POLL_MICROSECONDS);
  }
  return false;
}

unsigned job_take_short_duty(const struct job *job) {
  if (all_soon_have(job, STARTED) || !lock(job)) return 0;
  unsigned ended = count_marks(job, ENDED);
  if (ended < job->size && ended == count_marks(job, STARTED)) return ended;
  job_end_duty(job);
  return 0;
}

static void copy_if_new(const struct job *from, const struct job *to, const char *name) {
  g_autofree char *source = g_build_filename(from->folder, name, NULL);
  g_autofree char *target = g_build_filename(to->folder, name, NULL);
  if (!has_mark(to, name)) scratch_copy(source, target);
}

static void copy_ended_ranks(const struct job *from, const struct job *to) {
  g_autoptr(GDir) folder = g_dir_open(from->folder, 0, NULL);
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    if (!g_str_has_prefix(name, ENDED)) continue;
    g_autofree char *started = g_strconcat(STARTED, name + strlen(ENDED), NULL);
    mark_with(to->folder, started, "");
    mark_with(to->folder, name, "");
  }
}

int job_move(struct job *job, const char *parent) {
  struct job old = *job;
  job->folder = NULL;
  int error = join_in(job, parent);
  if (!error) error = segments_copy(old.folder, job->folder, job->rank);
  if (error) {
    g_free(job->folder);
    *job = old;
    job_end_duty(job);
    return error;
  }
  copy_if_new(&old, job, FAILURE);
  copy_if_new(&old, job, COUNT_SCALES_FILE);
  copy_ended_ranks(&old, job);
  segments_remove_folder(old.folder);
  g_free(old.folder);
  return 0;
}

enum job_duty job_take_duty(const struct job *job, bool has_failed, bool is_last_here) {
  if (has_failed || is_last_here)
    all_soon_have(job, ENDED);
  else if (!all_have(job, ENDED))
    return JOB_NO_DUTY;
  if (!lock(job)) return JOB_NO_DUTY;
  unsigned ended = count_marks(job, ENDED);
  bool is_whole = ended >= job->size;
  /* A job whose ranks end one by one must not be merged once for each. */
  g_autofree char *part =
      g_strdup_printf("merged-in-part-%u", is_last_here ? MIN(ended, MOST_PARTIAL_MERGES) : 0);
  if (job_is_first_to(job, is_whole ? "merged" : part))
    return is_whole ? JOB_MERGE_WHOLE : JOB_MERGE_PART;
  job_end_duty(job);
  return JOB_NO_DUTY;
}

void job_end_duty(const struct job *job) {
  g_autofree char *path = g_build_filename(job->folder, MERGING, NULL);
  unlink(path);
}
