/* `parlance ask`: answers a question about the sentences that were active. */
#include "cli/live/subject.h"
#include "cli/profiles/files.h"
#include "cli/usage/listing.h"
#include "cli/usage/message.h"
#include "cli/usage/options.h"
#include "viewer/reports/answer_report.h"

#include <stdlib.h>

enum { TEXT_ROWS = 20 };

static _Noreturn void die_of(const struct question_fault *fault, const char *text, int status) {
  say("%s", fault->message);
  if (fault->is_placed) answer_report_point_at(stderr, text, fault->at);
  exit(fault->is_placed ? STATUS_USAGE : status);
}

static int ask(const struct arguments *arguments) {
  const char *file = arguments->profile, *text = arguments->operands[0];
  struct report_request request = listing_request(arguments, TEXT_ROWS);
  if (!file && files_is_profile(text))
    die(STATUS_USAGE, "put a question after '%s', such as 'seconds by array'", text);
  struct question question;
  struct question_fault fault;
  if (!question_parse(text, &question, &fault)) die_of(&fault, text, STATUS_USAGE);
  sqlite3 *profile = subject_open(arguments);
  struct answer answer;
  if (!answer_prepare(&answer, profile, &question, &fault)) die_of(&fault, text, STATUS_FAILED);
  char *error = NULL;
  bool is_written = answer_report_write(stdout, stderr, profile, &answer, &request, &error);
  answer_clear(&answer);
  return files_finish(profile, is_written, error);
}

const struct command ask_command = {
    .name = "ask",
    .summary = "answer a question, such as 'wait_seconds of weight while flux by thread'",
    .synopsis = "[FILE] 'METRIC [of NOUN] [while NOUN [VERB] {and ...}] [by KIND]' [OPTIONS]",
    .description = "Names may hold * and ?, or be quoted. Text shows the first 20 rows.",
    .operands = OPERANDS_PROFILE_AND_WORD,
    .operand_meaning = "one question, in quotes",
    .terms = DEFINITIONS(
        {"METRIC", "seconds, stall_seconds, wait_seconds, bytes_read, bytes_written, page_faults, "
                   "io_bytes, sent_bytes, received_bytes, iterations, ..."},
        {"of", "an array, a field (bodies.x), a file, a lock or a communicator"},
        {"while", "a function, a loop or construct (flux.c:88, critical), an array or a phase"},
        {"VERB", "executes, reads, writes, waits, sends, receives, ..."},
        {"KIND", "array, field, function, loop, construct, line, thread, rank, phase, file, ..."}),
    .options = OPTIONS(&format_option, &top_option, &pid_option),
    .examples = DEFINITIONS(
        {"parlance ask 'bytes_read of weight by loop'", "find the loops that read an array most"}),
    .run = ask,
};
