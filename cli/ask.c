/* `parlance ask`: answers a question about the sentences that were active. */
#include "cli/files.h"
#include "cli/listing.h"
#include "cli/message.h"
#include "cli/options.h"
#include "viewer/answer_report.h"

#include <stdlib.h>

enum { TEXT_ROWS = 20 };

static _Noreturn void die_of(const struct question_fault *fault, const char *text, int status) {
  say("%s", fault->message);
  if (fault->is_placed) answer_report_point_at(stderr, text, fault->at);
  exit(fault->is_placed ? STATUS_USAGE : status);
}

static int ask(int argc, char **argv) {
  const char *format = "text", *top = NULL, *file;
  const struct option_slot slots[] = {{"format", 0, &format, NULL}, {"top", 0, &top, NULL}, {NULL}};
  const char *text =
      options_with_word(&ask_command, slots, argc, argv, "one question, in quotes", &file);
  struct report_request request = {.format = listing_parse_format(format)};
  if (request.format == FORMAT_TEXT) request.top = TEXT_ROWS;
  if (top) request.top = listing_parse_top(top);
  if (!file && files_is_profile(text))
    die(STATUS_USAGE, "put a question after '%s', such as 'seconds by array'", text);
  struct question question;
  struct question_fault fault;
  if (!question_parse(text, &question, &fault)) die_of(&fault, text, STATUS_USAGE);
  g_autofree char *path = files_choose_profile(file);
  sqlite3 *profile = files_open_profile(path);
  struct answer answer;
  if (!answer_prepare(&answer, profile, &question, &fault)) die_of(&fault, text, STATUS_FAILED);
  char *error = NULL;
  if (!answer_report_write(stdout, stderr, profile, &answer, &request, &error))
    die(STATUS_FAILED, "%s", error);
  answer_clear(&answer);
  sqlite3_close(profile);
  return finish_output();
}

const struct command ask_command = {
    "ask",
    "answer a question, such as 'wait_seconds of weight while flux by thread'",
    "[FILE] 'METRIC [of NOUN] [while NOUN [VERB] {and ...}] [by KIND]' [OPTIONS]\n\n"
    "Without FILE, reads the newest profile in this folder. Names may hold * and ?, or be "
    "quoted.\n\n"
    "  METRIC   seconds, stall_seconds, wait_seconds, bytes_read, bytes_written, page_faults,\n"
    "           io_bytes, sent_bytes, received_bytes, iterations, ...\n"
    "  of       an array, a field (bodies.x), a file, a lock or a communicator\n"
    "  while    a function, a loop or construct (flux.c:88, critical), an array or a phase\n"
    "  VERB     executes, reads, writes, waits, sends, receives, ...\n"
    "  KIND     array, field, function, loop, construct, line, thread, rank, phase, file, ...\n\n"
    "  --format FORMAT   text (default), json or csv\n"
    "  --top N           the first N rows, or 'all'; text shows 20\n",
    ask,
};
