/* The debug log and the assertions, where they must do no harm. */
#include "maprt/memory/families.h"
#include "maprt/os/log.h"
#include "testsuite/maprt/fixture.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static FILE *log_file;

static void log_to_descriptor(int descriptor) {
  char path[64];
  (void)snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
  log_to(path);
}

static int begin_log(void **state) {
  (void)state;
  log_file = fdopen(memfd_create("log", 0), "r");
  if (log_file) log_to_descriptor(fileno(log_file));
  return log_file ? 0 : -1;
}

/* What follows the time, the process and the thread; null at the end. */
static const char *next_line(void) {
  static char line[1024];
  if (!fgets(line, sizeof line, log_file)) return NULL;
  char *rest;
  assert_true(strtod(line, &rest) > 0);
  assert_int_equal(strtol(rest, &rest, 10), getpid());
  assert_int_equal(strtol(rest, &rest, 10), gettid());
  return rest + 1;
}

static void it_formats_as_printf_does_and_cuts_a_long_line(void **state) {
  (void)state;
  LOG("%s %.*s %u %lu %lx %04x", "text", 2, "cut", 0U, UINT64_MAX, 0xabcUL << 32, 10U);
  assert_string_equal(next_line(), "text cu 0 18446744073709551615 abc00000000 000a\n");
  LOG("%0600u and more", 0U);
  const char *line = next_line();
  assert_string_equal(line + strspn(line, "0"), "\n");
  assert_null(next_line());
}

static volatile sig_atomic_t signals;

static void on_alarm(int number) {
  (void)number;
  LOG("handler");
  signals++;
}

static void a_handler_may_interrupt_a_line(void **state) {
  (void)state;
  int lines = 0, lowest = dup(0);
  close(lowest);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
  for (; signals < 50; lines++) LOG("main");
  setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
  int handled = 0;
  for (const char *line; (line = next_line());) {
    handled += strcmp(line, "handler\n") == 0;
    lines -= strcmp(line, "main\n") == 0;
  }
  assert_int_equal(handled, signals);
  assert_int_equal(lines, 0);
  assert_int_equal(dup(0), lowest);
}

static int status_of_child(void (*run)(void)) {
  if (fork() == 0) {
    (void)signal(SIGILL, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    run();
    _exit(0);
  }
  int status = -1;
  wait(&status);
  return status;
}

static void log_in_vain(void) {
  int ends[2];
  if (pipe(ends) || setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, 1})) _exit(1);
  errno = EDOM;
  for (int i = 0; i < 2; i++) LOG("over the limit");
  close(ends[0]);
  log_to_descriptor(ends[1]);
  LOG("to a broken pipe");
  log_to("/no/such/folder/log");
  LOG("to nowhere");
  if (errno != EDOM) _exit(2);
}

static void a_file_that_cannot_be_written_raises_no_signal_and_keeps_errno(void **state) {
  (void)state;
  assert_int_equal(status_of_child(log_in_vain), 0);
  assert_null(next_line());
}

/* Only the holder of the tables' lock may ask this. */
static void break_an_invariant(void) { family_of_origin(0); }

static void a_failed_assertion_is_logged_and_the_program_goes_on(void **state) {
  (void)state;
  assertions_are_fatal = false;
  break_an_invariant();
  assertions_are_fatal = true;
  assert_string_equal(next_line(), "assertion failed in family_of_origin: tables_are_held()\n");
}

static void in_a_test_it_is_fatal(void **state) {
  (void)state;
  assert_true(WIFSIGNALED(status_of_child(break_an_invariant)));
}

static void losses_are_logged_ever_more_rarely(void **state) {
  (void)state;
  for (int i = 0; i < 7; i++) segment_count_loss(LOSS_NAMES);
  assert_string_equal(next_line(), "loss: names, 1 so far\n");
  assert_string_equal(next_line(), "loss: names, 2 so far\n");
  assert_string_equal(next_line(), "loss: names, 4 so far\n");
  assert_null(next_line());
}

#define TEST(name) cmocka_unit_test_setup(name, begin_log)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(in_a_test_it_is_fatal),
      TEST(it_formats_as_printf_does_and_cuts_a_long_line),
      TEST(a_handler_may_interrupt_a_line),
      TEST(a_file_that_cannot_be_written_raises_no_signal_and_keeps_errno),
      TEST(a_failed_assertion_is_logged_and_the_program_goes_on),
      TEST(losses_are_logged_ever_more_rarely),
  };
  return cmocka_run_group_tests(tests, begin_runtime, NULL);
}
