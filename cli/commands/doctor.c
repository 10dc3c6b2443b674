/* `parlance doctor`: says what this machine allows, and what each lack costs. */
#include "cli/checkup/checkup.h"
#include "cli/usage/listing.h"
#include "cli/usage/message.h"
#include "viewer/data/json.h"
#include "viewer/terminal/terminal.h"
#include "viewer/text/text.h"

#include <string.h>

enum { STATUS_WIDTH = 9, GAP = 2 };

static const char *const statuses[] = {
    [HEALTH_OK] = "ok", [HEALTH_MISSING] = "missing", [HEALTH_FAILS] = "fails"};
static const char *const keys[] = {"name", "status", "detail", "cost", "remedy"};

static const struct check *check_at(const struct checkup *checkup, guint index) {
  return &g_array_index(checkup->checks, struct check, index);
}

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

static void print_text(const struct checkup *checkup) {
  struct terminal terminal = terminal_for(stdout);
  int widest = 0;
  for (guint i = 0; i < checkup->checks->len; i++)
    widest = MAX(widest, (int)strlen(check_at(checkup, i)->name));
  for (guint i = 0; i < checkup->checks->len; i++)
    print_check(&terminal, check_at(checkup, i), STATUS_WIDTH + widest + GAP);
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

static void print_json(const struct checkup *checkup) {
  json_begin(stdout, "doctor");
  json_add_key(stdout, "rows");
  putchar('[');
  for (guint i = 0; i < checkup->checks->len; i++) {
    fputs(i ? ",\n{" : "\n{", stdout);
    print_fields(check_at(checkup, i), FORMAT_JSON);
    putchar('}');
  }
  puts("]}");
}

static void print_csv(const struct checkup *checkup) {
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) printf("%s%s", i ? "," : "", keys[i]);
  putchar('\n');
  for (guint i = 0; i < checkup->checks->len; i++) {
    print_fields(check_at(checkup, i), FORMAT_CSV);
    putchar('\n');
  }
}

static int doctor(const struct arguments *arguments) {
  static void (*const printers[])(const struct checkup *) = {
      [FORMAT_TEXT] = print_text, [FORMAT_JSON] = print_json, [FORMAT_CSV] = print_csv};
  enum report_format format = listing_format(arguments);
  struct checkup checkup = checkup_run();
  printers[format](&checkup);
  checkup_clear(&checkup);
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
