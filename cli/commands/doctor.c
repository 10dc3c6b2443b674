/* `parlance doctor`: says what this machine allows, and what each lack costs. */
#include "cli/checkup/checkup.h"
#include "cli/usage/listing.h"
#include "cli/usage/message.h"
#include "nvmodel/containers/for_each.h"
#include "viewer/data/json.h"
#include "viewer/terminal/terminal.h"
#include "viewer/text/text.h"

#include <string.h>

enum { STATUS_WIDTH = 9, GAP = 2 };

static const char *const statuses[] = {
    [HEALTH_OK] = "ok", [HEALTH_MISSING] = "missing", [HEALTH_FAILS] = "fails"};
static const char *const keys[] = {"name", "status", "detail", "cost", "remedy"};

static void print_beside(const struct terminal *terminal, int indent, const char *label,
                         const char *text) {
  g_autofree char *lines = terminal_wrap_beside(terminal, indent + (int)strlen(label), text);
  printf("%*s%s%s\n", *label ? indent : 0, "", label, lines);
}

static void print_check(const struct terminal *terminal, const struct check *check, int indent) {
  const char *status = statuses[check->health];
  terminal_write(terminal, check->health == HEALTH_OK ? STYLE_PLAIN : STYLE_HOT, status);
  printf("%*s%-*s", STATUS_WIDTH - (int)strlen(status), "", indent - STATUS_WIDTH, check->name);
  print_beside(terminal, indent, "", check->detail);
  if (check->health == HEALTH_OK) return;
  print_beside(terminal, indent, "cost: ", check->cost);
  print_beside(terminal, indent, "fix:  ", check->remedy);
}

static void print_text(const GArray *checks) {
  struct terminal terminal = terminal_for(stdout);
  int widest = 0;
  FOR_EACH(struct check, check, checks)
  widest = MAX(widest, (int)strlen(check->name));
  FOR_EACH(struct check, check, checks)
  print_check(&terminal, check, STATUS_WIDTH + widest + GAP);
}

static void print_fields(const struct check *check, enum report_format format) {
  const char *fields[] = {check->name, statuses[check->health], check->detail, check->cost,
                          check->remedy};
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
    if (format == FORMAT_CSV) {
      if (i) putchar(',');
      if (fields[i]) text_write_csv(stdout, fields[i]);
    } else {
      printf("%s\"%s\": %s", i ? ", " : "", keys[i], fields[i] ? "" : "null");
      if (fields[i]) text_write_json(stdout, fields[i], strlen(fields[i]));
    }
  }
}

static void print_json(const GArray *checks) {
  json_begin(stdout, "doctor");
  json_add_key(stdout, "rows");
  putchar('[');
  FOR_EACH(struct check, check, checks) {
    fputs(check == start_of_array(checks) ? "\n{" : ",\n{", stdout);
    print_fields(check, FORMAT_JSON);
    putchar('}');
  }
  puts("]}");
}

static void print_csv(const GArray *checks) {
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) printf("%s%s", i ? "," : "", keys[i]);
  putchar('\n');
  FOR_EACH(struct check, check, checks) {
    print_fields(check, FORMAT_CSV);
    putchar('\n');
  }
}

static int doctor(const struct arguments *arguments) {
  enum report_format format = listing_format(arguments);
  struct checkup checkup = checkup_run();
  if (format == FORMAT_TEXT) print_text(checkup.checks);
  if (format == FORMAT_JSON) print_json(checkup.checks);
  if (format == FORMAT_CSV) print_csv(checkup.checks);
  g_array_unref(checkup.checks);
  int status = finish_output();
  if (!checkup.can_profile)
    die(STATUS_FAILED,
        "no program can be instrumented and profiled here; apply the first fix listed");
  return status;
}

const struct command doctor_command = {
    .name = "doctor",
    .summary = "say what this machine allows, and what each lack costs",
    .synopsis = "[OPTIONS]",
    .description = "Builds and profiles a tiny program with each compiler on PATH, with OpenMP and "
                   "with MPI, and tries perf events and Graphviz. It fails only if one of "
                   "Parlance's own parts does, or every compiler.",
    .options = OPTIONS(&format_option),
    .examples = DEFINITIONS({"parlance doctor", "check a new installation"}),
    .run = doctor,
};
