/* The whole library, preloaded into subject.c and blocking.cpp as each compiler builds them. */
#include "testsuite/maprt/reading.h"
#include "testsuite/maprt/subject.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SEGMENTS = 8 };

static const struct segment_header *segments[MAX_SEGMENTS];

__attribute__((format(printf, 1, 2))) static int shell(const char *format, ...) {
  char command[4096];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(command, sizeof command, format, arguments);
  va_end(arguments);
  return system(command);
}

static const struct segment_header *map_file(const char *path) {
  int file = open(path, O_RDONLY);
  struct stat status = {.st_size = 1};
  assert_true(file >= 0 && fstat(file, &status) == 0);
  void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  assert_ptr_not_equal(bytes, MAP_FAILED);
  close(file);
  return bytes;
}

/* Returns how many segments the run left. */
static size_t run(const char *setup, const char *command, bool succeeds) {
  int status = shell("rm -rf out; mkdir out; %s; PARLANCE_LOG=$PWD/log PARLANCE_SEGMENTS=out "
                     "LD_PRELOAD='%s' exec %s",
                     setup, RUNTIME, command);
  assert_int_equal(status == 0, succeeds);
  assert_int_equal(shell("test -s log && ! grep 'assertion failed' log"), 0);
  glob_t found;
  if (glob("out/*" SEGMENT_SUFFIX, 0, NULL, &found)) return 0;
  size_t count = found.gl_pathc;
  for (size_t i = 0; i < count && i < MAX_SEGMENTS; i++) segments[i] = map_file(found.gl_pathv[i]);
  globfree(&found);
  return count;
}

static uint64_t touches(int segment, long context, long last_slot) {
  return total_of(segments[segment], (struct query){RECORD_COUNT, TOUCH, context, last_slot, ANY})
      .amount;
}

static uint64_t waits(enum wait_kind kind, long last_slot) {
  return total_of(segments[0], (struct query){RECORD_WAIT, ANY, ANY, last_slot, kind}).events;
}

static void teams_and_tasks_get_their_sentences_and_waits(void **state) {
  (void)state;
  assert_int_equal(run(":", "./subject team", true), 1);
  assert_int_equal(touches(0, ANY, REGION), 3);
  assert_int_equal(touches(0, 0, REGION), 0);
  assert_int_equal(touches(0, ANY, TASK), 40);
  assert_int_equal(waits(WAIT_BARRIER, BARRIER), 3);
  assert_int_equal(waits(WAIT_LOCK, CRITICAL), 3);
  assert_true(waits(WAIT_BARRIER, REGION) >= 3);
  assert_int_equal(waits(WAIT_IDLE, 0), 2);
}

static void short_threads_get_their_creators_sentences(void **state) {
  (void)state;
  assert_int_equal(run(":", "./subject threads", true), 1);
  assert_int_equal(touches(0, ANY, REGION), SHORT_THREADS);
  const struct segment_thread *last =
      entry_at(segments[0], CHUNK_THREADS, sizeof *last, SHORT_THREADS);
  assert_true(last && last->end_time > last->start_time);
}

static void a_child_has_its_own_segment(void **state) {
  (void)state;
  assert_true(run(":", "./subject child", true) >= 2);
  assert_int_equal(touches(0, ANY, ARRAY), 2);
  assert_int_equal(touches(1, ANY, ARRAY), 2);
  assert_int_equal(touches(1, 0, ANY), 0);
  assert_int_equal(segments[1]->parent_pid, segments[0]->pid);
  assert_true(segments[0]->flags & segments[1]->flags & SEGMENT_ENDED);
}

static void samples_survive_blocked_signals_and_a_kill(void **state) {
  (void)state;
  assert_int_equal(run(":", "./subject signals", false), 1);
  assert_true(total_of(segments[0], (struct query){RECORD_SAMPLE, ANY, ANY, ANY, ANY}).events > 0);
  assert_false(segments[0]->flags & SEGMENT_ENDED);
}

static void a_lack_of_room_does_not_stop_the_program(void **state) {
  (void)state;
  assert_int_equal(
      shell("rm -rf out; mkdir out; (ulimit -f 0; PARLANCE_LOG=$PWD/log PARLANCE_SEGMENTS=out "
            "LD_PRELOAD='%s' "
            "exec ./subject threads) && test -f out/* && test ! -s out/*",
            RUNTIME),
      0);
  assert_int_equal(run("ulimit -f 64", "./subject threads", true), 1);
  assert_true(segments[0]->losses[LOSS_THREADS] + segments[0]->losses[LOSS_RECORDS] > 0);
}

static void an_uninstrumented_program_leaves_a_segment(void **state) {
  (void)state;
  assert_int_equal(run(":", "true", true), 1);
  assert_null(entry_at(segments[0], CHUNK_UNITS, sizeof(struct segment_unit), 0));
}

static bool is_named(uint32_t id, const char *file) {
  const struct segment_name *name =
      id ? entry_at(segments[0], CHUNK_NAMES, sizeof *name, id - 1) : NULL;
  const char *last = name ? strrchr(name->text, '/') : NULL;
  return last && strcmp(last + 1, file) == 0;
}

static uint64_t bytes(enum transfer_kind kind, const char *file, bool only_of_arrays) {
  uint64_t sum = 0;
  const struct segment_record *record;
  for (size_t i = 0; (record = entry_at(segments[0], CHUNK_RECORDS, sizeof *record, i)); i++)
    if (record->kind == RECORD_TRANSFER && record->transfer_kind == kind &&
        is_named(record->object, file) && (record->context || !only_of_arrays))
      sum += record->transfer.bytes;
  return sum;
}

static void bytes_go_to_their_array_and_their_file(void **state) {
  (void)state;
  assert_int_equal(run(":", "./blocking descriptors", true), 1);
  assert_int_equal(bytes(TRANSFER_WRITE, "first", true), 1100);
  assert_int_equal(bytes(TRANSFER_READ, "first", true), 1100);
  assert_int_equal(bytes(TRANSFER_WRITE, "second", true), 7);
}

static void buffered_bytes_count_once(void **state) {
  (void)state;
  assert_int_equal(run(":", "./blocking stdio", true), 1);
  assert_int_equal(bytes(TRANSFER_WRITE, "stdio", true), 10000);
  assert_int_equal(
      total_of(segments[0], (struct query){RECORD_TRANSFER, ANY, ANY, ANY, ANY}).amount, 2 * 10006);
  assert_int_equal(run(":", "./blocking streams", true), 1);
  assert_int_equal(bytes(TRANSFER_WRITE, "stream", false), 60122);
  assert_int_equal(bytes(TRANSFER_READ, "stream", false), 60122);
  assert_true(bytes(TRANSFER_WRITE, "stream", true) >= 60110);
  assert_true(bytes(TRANSFER_READ, "stream", true) >= 60111);
}

/* Whether one of them is blamed on a sample. */
static bool is_explained(enum wait_kind kind) {
  const struct segment_record *record;
  for (size_t i = 0; (record = entry_at(segments[0], CHUNK_RECORDS, sizeof *record, i)); i++)
    if ((record->kind == RECORD_WAIT || record->kind == RECORD_CAUSE) &&
        record->wait_kind == kind &&
        (record->kind == RECORD_WAIT ? record->wait.instruction : record->cause.instruction) >
            CAUSE_NOT_RUNNING)
      return true;
  return false;
}

static void threads_wait_for_one_anothers_work(void **state) {
  (void)state;
  assert_int_equal(run(":", "./blocking threads", true), 1);
  assert_int_equal(waits(WAIT_LOCK, ANY), 2);
  assert_int_equal(waits(WAIT_CONDITION, ANY), 2);
  assert_int_equal(waits(WAIT_BARRIER, ANY), 2);
  assert_int_equal(waits(WAIT_JOIN, ANY), 1);
  assert_true(is_explained(WAIT_LOCK) && is_explained(WAIT_CONDITION));
  assert_true(is_explained(WAIT_BARRIER) && is_explained(WAIT_JOIN));
  assert_int_equal(waits(WAIT_SLEEP, ANY), 1);
}

static void openmp_waits_count_once(void **state) {
  (void)state;
  assert_int_equal(run(":", "./blocking openmp", true), 1);
  assert_int_equal(waits(WAIT_LOCK, ANY), 4);
  assert_true(waits(WAIT_TASKS, ANY) >= 1);
  assert_true(is_explained(WAIT_BARRIER));
}

static int test_with(const char *compiler, const char *cxx) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(teams_and_tasks_get_their_sentences_and_waits),
      cmocka_unit_test(short_threads_get_their_creators_sentences),
      cmocka_unit_test(a_child_has_its_own_segment),
      cmocka_unit_test(samples_survive_blocked_signals_and_a_kill),
      cmocka_unit_test(a_lack_of_room_does_not_stop_the_program),
      cmocka_unit_test(an_uninstrumented_program_leaves_a_segment),
      cmocka_unit_test(bytes_go_to_their_array_and_their_file),
      cmocka_unit_test(buffered_bytes_count_once),
      cmocka_unit_test(threads_wait_for_one_anothers_work),
      cmocka_unit_test(openmp_waits_count_once),
  };
  if (shell("%s -O1 -fopenmp -I'%s' -I'%s/include' '%s/testsuite/maprt/subject.c' -o subject",
            compiler, ROOT, ROOT, ROOT))
    return 1;
  if (shell("%s -std=c++17 -fopenmp '%s/testsuite/maprt/programs/blocking.cpp' -o blocking", cxx,
            ROOT))
    return 1;
  return cmocka_run_group_tests_name(compiler, tests, NULL, NULL);
}

int main(void) {
  char folder[] = "preload-XXXXXX";
  if (!mkdtemp(folder) || chdir(folder)) return 1;
  int failures = test_with("gcc", "g++") + test_with("clang-19", "clang++-19");
  return shell("cd .. && rm -r %s", folder) || failures;
}
