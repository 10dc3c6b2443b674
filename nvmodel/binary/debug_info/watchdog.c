/* Looks twice, on a timer of the processor time, whether the same entry is still open. */
#include "nvmodel/binary/debug_info/watchdog.h"

#include <limits.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 4 };
enum { NOT_READING, HAS_ENTERED, IS_LATE };

static char *suspect_path;
static const GPtrArray *barred_paths;
static volatile sig_atomic_t patience;

void watchdog_attach(char *suspect, const GPtrArray *barred) {
  suspect_path = suspect;
  barred_paths = barred;
}

static void check_patience(int number) {
  if (patience == IS_LATE) _exit(number);
  if (patience == HAS_ENTERED) patience = IS_LATE;
}

void watchdog_start(void) {
  struct timeval period = {.tv_sec = PATIENCE_SECONDS};
  sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = check_patience, .sa_flags = SA_RESTART},
            NULL);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}

void watchdog_enter(const char *binary) {
  if (suspect_path) g_strlcpy(suspect_path, binary, PATH_MAX);
  patience = HAS_ENTERED;
}

void watchdog_leave(void) { patience = NOT_READING; }

bool watchdog_bars(const char *binary) {
  return barred_paths &&
         g_ptr_array_find_with_equal_func((GPtrArray *)barred_paths, binary, g_str_equal, NULL);
}
