/* Each rank leaves a mark in the job's folder when it starts, and another when it ends. Creating a
 * file exclusively is the only lock, since not every shared file system has `flock`. */
#include "cli/launch/job.h"

#include "cli/live/process.h"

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
  MOST_RUNS = 64, /* of one job whose folders exist at once */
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
  return job.size > 1 && job.rank < job.size ? job : (struct job){0};
}

/* MPICH's launcher puts no name for the job in the environment. Its proxy on each host is told
 * where to reach it, which is as good. */
static char *hydra_address(void) {
  for (int pid = getppid(); pid > 1; pid = process_parent(pid)) {
    gsize size;
    g_autofree char *words = process_read(pid, "cmdline", &size);
    if (!words) break;
    if (!strstr(words, "hydra_pmi_proxy")) continue;
    for (const char *word = words; word < words + size; word += strlen(word) + 1)
      if (!strcmp(word, "--control-port")) return g_strdup(word + strlen(word) + 1);
  }
  return NULL;
}

/* The same for all ranks of a job. */
static char *job_key(const struct job *job) {
  static const char *const variables[] = {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports",
                                          "PMI_JOBID", "SLURM_JOB_ID", "SLURM_STEP_ID"};
  g_autofree char *address = hydra_address();
  g_autoptr(GString) facts = g_string_new(address);
  g_string_append_printf(facts, " %u", job->size);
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

static int mark_rank(const struct job *job, const char *prefix) {
  g_autofree char *name = g_strdup_printf("%s%u", prefix, job->rank);
  return mark_with(job->folder, name, "");
}

/* A script may profile several commands in one job. A folder that has this rank's mark belongs to
 * an earlier one, and a folder that another rank has made comes before a new one. */
int job_join(struct job *job, const char *parent) {
  g_autofree char *key = job_key(job);
  for (int attempt = 0; attempt < 2 * MOST_RUNS; attempt++) {
    g_free(job->folder);
    job->folder = g_strdup_printf("%s/parlance-segments-%.*s-%d", parent, KEY_DIGITS, key,
                                  attempt % MOST_RUNS);
    if (attempt >= MOST_RUNS && mkdir(job->folder, 0700) && errno != EEXIST) return errno;
    g_autofree char *lock = g_build_filename(job->folder, MERGING, NULL);
    if (access(lock, F_OK) == 0) continue;
    int error = mark_rank(job, STARTED);
    if (error != EEXIST && error != ENOENT) return error;
  }
  return EEXIST;
}

void job_leave(const struct job *job, const struct run_facts *facts) {
  g_autofree char *ending = g_strdup_printf("%d", facts->signal * SIGNAL_UNIT + facts->exit_status);
  if (facts->signal || facts->exit_status) mark_with(job->folder, FAILURE, ending);
  mark_rank(job, ENDED);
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
static bool all_have(const struct job *job, const char *prefix) {
  g_autoptr(GDir) folder = g_dir_open(job->folder, 0, NULL);
  if (!folder) return true;
  unsigned count = 0;
  for (const char *name; (name = g_dir_read_name(folder));) count += g_str_has_prefix(name, prefix);
  return count >= job->size;
}

static bool all_soon_have(const struct job *job, const char *prefix) {
  for (int poll = 0; poll < GRACE_POLLS; poll++) {
    if (all_have(job, prefix)) return true;
    g_usleep(POLL_MICROSECONDS);
  }
  return false;
}

bool job_is_scattered(const struct job *job) {
  return !all_soon_have(job, STARTED) && job_is_first_to(job, "advise");
}

static bool lock(const struct job *job) {
  for (int poll = 0; poll < MERGE_POLLS; poll++) {
    int error = mark_with(job->folder, MERGING, "");
    if (error != EEXIST) return error == 0;
    g_usleep(POLL_MICROSECONDS);
  }
  return false;
}

enum job_duty job_take_duty(const struct job *job, bool has_failed) {
  if (has_failed)
    all_soon_have(job, ENDED);
  else if (!all_have(job, ENDED))
    return JOB_NO_DUTY;
  if (!lock(job)) return JOB_NO_DUTY;
  bool is_whole = all_have(job, ENDED);
  if (job_is_first_to(job, is_whole ? "merged" : "merged-in-part"))
    return is_whole ? JOB_MERGE_WHOLE : JOB_MERGE_PART;
  job_end_duty(job);
  return JOB_NO_DUTY;
}

void job_end_duty(const struct job *job) {
  g_autofree char *path = g_build_filename(job->folder, MERGING, NULL);
  unlink(path);
}
