/* The options of a sanitized build. In the environment they would reach the programs that the tests
 * profile, some of which have sanitizers of their own. */

#ifndef REPORTS
#define REPORTS "reports"
#endif

/* The files decide, and not the status: a command may leave its last few blocks to exit(). */
#define SHARED_OPTIONS "log_path='" REPORTS "/report':exitcode=0"

/* Clang's library is not sanitized, and would not undo the poison that its headers spread. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((no_sanitize_address)) const char *__asan_default_options(void) {
  return SHARED_OPTIONS ":allow_user_poisoning=0";
}

const char *__ubsan_default_options(void) { return SHARED_OPTIONS ":print_stacktrace=1"; }
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
