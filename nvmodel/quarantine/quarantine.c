/* Runs the merge in a child that says, in shared memory, whose DWARF it is reading. */
#include "nvmodel/quarantine/quarantine.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 4, MAX_ATTEMPTS = 16 };

struct board {
  char suspect[PATH_MAX], error[PATH_MAX], unfinished[PATH_MAX];
  bool has_ended, is_merged;
};

struct request {
  const char *segment_folder, *profile_path;
  const struct run_facts *facts;
  const struct merge_progress *progress;
};

enum { NOT_READING, HAS_ENTERED, IS_LATE };

static struct board *board;
static GPtrArray *barred;
static volatile sig_atomic_t patience;

void quarantine_enter(const char *binary) {
  if (board) g_strlcpy(board->suspect, binary, sizeof board->suspect);
  patience = HAS_ENTERED;
}

void quarantine_leave(void) { patience = NOT_READING; }

bool quarantine_bars(const char *binary) {
  return barred && g_ptr_array_find_with_equal_func(barred, binary, g_str_equal, NULL);
}

void quarantine_watch_file(const char *path) {
  if (board) g_strlcpy(board->unfinished, path, sizeof board->unfinished);
}

static void check_patience(int number) {
  if (patience == IS_LATE) _exit(number);
  if (patience == HAS_ENTERED) patience = IS_LATE;
}

static void send_progress(void *context, unsigned done, unsigned total) {
  unsigned step[] = {done, total};
  if (write(*(int *)context, step, sizeof step) < 0) _exit(1);
}

/* What the C library says of a corrupted heap is not for the user, who gets a note. */
static void prepare_child(void) {
  struct timeval period = {.tv_sec = PATIENCE_SECONDS};
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (nowhere >= 0) {
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
  }
  sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = check_patience, .sa_flags = SA_RESTART},
            NULL);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}

static G_GNUC_NORETURN void merge_as_child(const struct request *request, int channel) {
  char *error = NULL;
  prepare_child();
  board->is_merged =
      merge_segments_with_progress(request->segment_folder, request->facts, request->profile_path,
                                   &(struct merge_progress){send_progress, &channel}, &error);
  if (error) g_strlcpy(board->error, error, sizeof board->error);
  board->has_ended = true;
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
static bool attempt(const struct request *request, int *status) {
  int channel[2];
  if (pipe(channel)) return false;
  *board = (struct board){0};
  pid_t child = fork();
  if (!child) merge_as_child(request, channel[1]);
  close(channel[1]);
  if (child > 0) relay_progress(channel[0], request->progress);
  close(channel[0]);
  while (child > 0 && waitpid(child, status, 0) < 0 && errno == EINTR) continue;
  if (!board->has_ended && *board->unfinished) unlink(board->unfinished);
  return child > 0;
}

static bool was_interrupted(int status) {
  return WIFSIGNALED(status) &&
         (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGHUP);
}

static bool merge_here(const struct request *request, char **error) {
  return merge_segments_with_progress(request->segment_folder, request->facts,
                                      request->profile_path, request->progress, error);
}

static bool merge_until_whole(const struct request *request, char **error) {
  int status = 0;
  for (int i = 0; i < MAX_ATTEMPTS; i++) {
    if (!attempt(request, &status)) return merge_here(request, error);
    if (board->has_ended || !*board->suspect || was_interrupted(status)) break;
    g_ptr_array_add(barred, g_strndup(board->suspect, sizeof board->suspect - 1));
  }
  if (board->is_merged) return true;
  *error = board->has_ended
               ? g_strdup(board->error)
               : g_strdup_printf("the merge was ended (%s)",
                                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it failed");
  return false;
}

bool merge_in_quarantine(const char *segment_folder, const struct run_facts *facts,
                         const char *profile_path, const struct merge_progress *progress,
                         char **error) {
  struct request request = {segment_folder, profile_path, facts, progress};
  void *shared =
      mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return merge_here(&request, error);
  board = shared;
  barred = g_ptr_array_new_with_free_func(g_free);
  bool is_merged = merge_until_whole(&request, error);
  g_ptr_array_unref(g_steal_pointer(&barred));
  munmap(g_steal_pointer(&board), sizeof *board);
  return is_merged;
}
