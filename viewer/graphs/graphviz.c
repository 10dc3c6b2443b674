/* Runs `dot` with its streams in memory files, so that neither side can block the other. */
#include "viewer/graphs/graphviz.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INPUT, OUTPUT, ERRORS, STREAMS };
enum { POLL_MICROSECONDS = 2000 };

static GString *read_stream(int stream) {
  GString *text = g_string_new(NULL);
  char block[16384];
  for (ssize_t size; (size = pread(stream, block, sizeof block, (off_t)text->len)) > 0;)
    g_string_append_len(text, block, size);
  return text;
}

static bool ends_in_time(GPid child, double seconds, int *status) {
  gint64 deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
  for (; g_get_monotonic_time() < deadline; g_usleep(POLL_MICROSECONDS))
    if (waitpid(child, status, WNOHANG) != 0) return true;
  kill(child, SIGKILL);
  waitpid(child, status, 0);
  return false;
}

static char *word_failure(int errors) {
  g_autoptr(GString) said = read_stream(errors);
  int length = (int)MIN(strcspn(said->str, "\n"), 200);
  return g_strdup_printf("Graphviz's 'dot' failed%s%.*s; check its installation",
                         length ? ": " : "", length, said->str);
}

/* Returns what went wrong, or NULL. */
static char *run(const char *program, const char *format, double seconds, const int *streams) {
  const char *argv[] = {program, "-T", format, strcmp(format, "png") ? NULL : "-Gdpi=144", NULL};
  g_autoptr(GError) failure = NULL;
  GPid child;
  int status = -1;
  signal(SIGCHLD, SIG_DFL); /* If it came ignored, the status would be lost. */
  if (!g_spawn_async_with_fds(NULL, (char **)argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                              &child, streams[INPUT], streams[OUTPUT], streams[ERRORS], &failure))
    return g_strdup_printf("%s; check Graphviz's installation", failure->message);
  if (!ends_in_time(child, seconds, &status))
    return g_strdup_printf("Graphviz's 'dot' took over %g s; draw fewer nodes with "
                           "'parlance graph --top N'",
                           seconds);
  bool has_drawn = status == 0 && lseek(streams[OUTPUT], 0, SEEK_END) > 0;
  return has_drawn ? NULL : word_failure(streams[ERRORS]);
}

GString *graphviz_draw(const GString *dot, const char *format, double seconds, char **error) {
  g_autofree char *program = g_find_program_in_path("dot");
  if (!program) {
    *error =
        g_strdup("Graphviz's 'dot' is not on PATH; install it, as with 'apt install graphviz'");
    return NULL;
  }
  int streams[STREAMS];
  bool is_ready = true;
  for (int i = 0; i < STREAMS; i++)
    is_ready &= (streams[i] = memfd_create("dot", MFD_CLOEXEC)) >= 0;
  is_ready = is_ready && pwrite(streams[INPUT], dot->str, dot->len, 0) == (ssize_t)dot->len;
  *error = is_ready ? run(program, format, seconds, streams)
                    : g_strdup_printf("cannot run Graphviz's 'dot': %s", strerror(errno));
  GString *drawing = *error ? NULL : read_stream(streams[OUTPUT]);
  for (int i = 0; i < STREAMS; i++)
    if (streams[i] >= 0) close(streams[i]);
  return drawing;
}
