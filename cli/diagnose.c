/* `parlance diagnose`: says what is wrong, what it costs and what to change. */
#include "cli/files.h"
#include "cli/listing.h"
#include "cli/message.h"
#include "cli/options.h"
#include "nvmodel/diagnosis/search.h"
#include "viewer/findings_report.h"

enum { TEXT_FINDINGS = 10 };

static double parse_severity(const char *text) {
  double severity;
  if (!options_read_share(text, g_str_has_suffix(text, "%") ? 100 : 1, &severity))
    die(STATUS_USAGE, "'%s' is no severity; give a share from 0 to 1, as in 0.1, or write 10%%",
        text);
  return severity;
}

static bool exceeds(sqlite3 *profile, double limit) {
  char *error = NULL;
  g_autoptr(Rows) worst = rows_query(profile, "SELECT * FROM findings LIMIT 1", &error);
  if (!worst) die(STATUS_FAILED, "%s", error);
  if (!(rows_number(worst, 0, "severity") > limit)) return false;
  say("%s has a severity of %.3g, which is above %g", rows_text(worst, 0, "property"),
      rows_number(worst, 0, "severity"), limit);
  return true;
}

static int diagnose(int argc, char **argv) {
  const char *format = "text", *top = NULL, *rules = NULL, *fail_above = NULL;
  bool explains = false;
  const struct option_slot slots[] = {
      {"format", 0, &format, NULL},    {"top", 0, &top, NULL},
      {"rules", 0, &rules, NULL},      {"fail-above", 0, &fail_above, NULL},
      {"explain", 0, NULL, &explains}, {NULL}};
  const char *file = options_with_file(&diagnose_command, slots, argc, argv);
  struct report_request request = {.format = listing_parse_format(format)};
  if (request.format == FORMAT_TEXT) request.top = TEXT_FINDINGS;
  if (top) request.top = listing_parse_top(top);
  double limit = fail_above ? parse_severity(fail_above) : 1;
  g_autofree char *path = files_choose_profile(file);
  sqlite3 *profile = files_open_profile(path);
  char *error = NULL;
  if (!diagnosis_search(profile, rules, &error) ||
      !findings_report_write(stdout, profile, &request, explains, &error))
    die(STATUS_FAILED, "%s", error);
  int status = finish_output();
  if (!status && exceeds(profile, limit)) status = STATUS_ABOVE_LIMIT;
  sqlite3_close(profile);
  return status;
}

const struct command diagnose_command = {
    "diagnose",
    "say what is wrong, what it costs and what to change",
    "[FILE] [OPTIONS]\n\n"
    "Without FILE, reads the newest profile in this folder. Findings come worst first.\n\n"
    "  --explain             also show the search, with what was ruled out\n"
    "  --rules DIR           add the *.rule files in DIR\n"
    "  --fail-above SEVERITY end with status 3 if a fix could save more, as in 0.1 or 10%\n"
    "  --format FORMAT       text (default), json or csv\n"
    "  --top N               the first N findings, or 'all'; text shows 10\n",
    diagnose,
};
