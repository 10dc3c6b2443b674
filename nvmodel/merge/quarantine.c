/* Runs the merge in a child that says, in shared memory, whose DWARF it is reading. */
#include "nvmodel/merge/quarantine.h"

#include "nvmodel/binary/debug_info/watchdog.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <limits.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ATTEMPTS = 16 };

struct child_state {
  char suspect[PATH_MAX], error[PATH_MAX], unfinished[PATH_MAX];
  bool has_ended, is_merged;
};

static void send_progress(void *context, unsigned done, unsigned total) {
  unsigned step[] = {done, total};
  if (write(*(int *)context, step, sizeof step) < 0) _exit(1);
}

/* Each large array that a merge grows or frees would otherwise give its pages back, and the next
 * would fault them in again. */
static void keep_freed_pages(void) {
  enum { LARGEST_KEPT = 32 << 20 };
  mallopt(M_MMAP_THRESHOLD, LARGEST_KEPT);
  mallopt(M_TRIM_THRESHOLD, 2 * LARGEST_KEPT);
}

/* What the C library says of a corrupted heap is not for the user, who gets a note. */
static void prepare_child(void) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (nowhere >= 0) {
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
  }
  keep_freed_pages();
  watchdog_start();
}

static G_GNUC_NORETURN void merge_as_child(struct merge_request request, struct child_state *state,
                                           int channel) {
  char *error = NULL;
  prepare_child();
  request.progress = &(struct merge_progress){send_progress, &channel};
  request.unfinished = state->unfinished;
  request.ends_process = true;
  state->is_merged = merge_as_requested(&request, &error);
  if (error) g_strlcpy(state->error, error, sizeof state->error);
  state->has_ended = true;
  _exit(0);
}

static void relay_progress(int channel, const struct merge_progress *progress) {
  unsigned step[2];
  for (ssize_t size; (size = read(channel, step, sizeof step));) {
    if (size < 0 && errno != EINTR) return;
    if (size == sizeof step && progress) progress->report(progress->context, step[0], step[1]);
  }
}

/* False if no child can be had. */
static bool attempt(const struct merge_request *request, struct child_state *state, int *status) {
  int channel[2];
  if (pipe(channel)) return false;
  *state = (struct child_state){0};
  pid_t child = fork();
  if (!child) merge_as_child(*request, state, channel[1]);
  close(channel[1]);
  if (child > 0) relay_progress(channel[0], request->progress);
  close(channel[0]);
  while (child > 0 && waitpid(child, status, 0) < 0 && errno == EINTR) continue;
  if (!state->has_ended && *state->unfinished) unlink(state->unfinished);
  return child > 0;
}

static bool was_interrupted(int status) {
  return WIFSIGNALED(status) &&
         (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGHUP);
}

static bool merge_until_whole(const struct merge_request *request, struct child_state *state,
                              GPtrArray *barred, char **error) {
  int status = 0;
  for (int i = 0; i < MAX_ATTEMPTS; i++) {
    if (!attempt(request, state, &status)) return merge_as_requested(request, error);
    if (state->has_ended || !*state->suspect || was_interrupted(status)) break;
    g_ptr_array_add(barred, g_strndup(state->suspect, sizeof state->suspect - 1));
  }
  if (state->is_merged) return true;
  *error = state->has_ended
               ? g_strdup(state->error)
               : g_strdup_printf("the merge was ended (%s)",
                                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it failed");
  return false;
}

bool merge_in_quarantine(const char *segment_folder, const struct run_facts *facts,
                         const char *profile_path, const struct merge_progress *progress,
                         char **error) {
  struct merge_request request = {segment_folder, facts, profile_path, progress, NULL, false};
  struct child_state *state =
      mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (state == MAP_FAILED) return merge_as_requested(&request, error);
  g_autoptr(GPtrArray) barred = g_ptr_array_new_with_free_func(g_free);
  watchdog_attach(state->suspect, barred);
  bool is_merged = merge_until_whole(&request, state, barred, error);
  watchdog_attach(NULL, NULL);
  munmap(state, sizeof *state);
  return is_merged;
}
