/* Checks the values of --view, --policy, --level, --format and --top. */
#include "cli/listing.h"

#include "cli/message.h"
#include "cli/options.h"

#include <glib.h>
#include <limits.h>
#include <string.h>

static const struct view *parse_view(const struct view *views, const char *name) {
  const struct view *view = view_find(views, name);
  if (view) return view;
  GString *names = g_string_new(views->name);
  for (view = views + 1; view->name; view++) g_string_append_printf(names, ", %s", view->name);
  die(STATUS_USAGE, "there is no view '%s'; use one of: %s", name, names->str);
}

/* The other views split no cost among their rows, so they are the same under both policies. */
static const struct view *apply_policy(const struct view *view, const char *policy) {
  if (strcmp(policy, "split") == 0) return view;
  if (strcmp(policy, "merge") == 0) return view == profile_views ? &merged_view : view;
  die(STATUS_USAGE, "there is no policy '%s'; use split or merge", policy);
}

static const struct view *apply_level(const struct view *view, const char *level) {
  const struct view *peeled = view_at_level(level);
  if (view != profile_views)
    die(STATUS_USAGE, "--level peels back the split array view; leave out %s",
        view == &merged_view ? "--policy" : "--view");
  return peeled;
}

enum report_format listing_parse_format(const char *name) {
  if (strcmp(name, "text") == 0) return FORMAT_TEXT;
  if (strcmp(name, "json") == 0) return FORMAT_JSON;
  if (strcmp(name, "csv") == 0) return FORMAT_CSV;
  die(STATUS_USAGE, "there is no format '%s'; use one of: text, json, csv", name);
}

int listing_parse_top(const char *text) {
  guint64 count = 0;
  if (strcmp(text, "all") != 0 &&
      !g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT64, &count, NULL))
    die(STATUS_USAGE, "--top takes a number from 1 up, or 'all', not '%s'", text);
  return (int)MIN(count, INT_MAX);
}

const char *listing_parse(const struct command *command, const struct view *views, int text_top,
                          int argc, char **argv, struct report_request *request) {
  const char *view = views->name, *format = "text", *sort = NULL, *top = NULL;
  const char *policy = "split", *level = NULL;
  bool of_profile = views == profile_views;
  const struct option_slot slots[] = {{"view", 0, &view, NULL},
                                      {"format", 0, &format, NULL},
                                      {"sort", 0, &sort, NULL},
                                      {"top", 0, &top, NULL},
                                      {of_profile ? "policy" : NULL, 0, &policy, NULL},
                                      {"level", 0, &level, NULL},
                                      {NULL}};
  const char *file = options_with_file(command, slots, argc, argv);
  *request = (struct report_request){parse_view(views, view), listing_parse_format(format), sort, 0,
                                     level};
  request->view = apply_policy(request->view, policy);
  if (level) request->view = apply_level(request->view, level);
  if (request->format == FORMAT_TEXT) request->top = text_top;
  if (top) request->top = listing_parse_top(top);
  return file;
}
