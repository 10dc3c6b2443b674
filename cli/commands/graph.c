/* `parlance graph`: draws a profile's data flow, one noun's mappings, or its diagnosis. */
#include "cli/live/subject.h"
#include "cli/profiles/saving.h"
#include "cli/usage/message.h"
#include "cli/usage/options.h"
#include "nvmodel/diagnosis/search.h"
#include "nvmodel/profile/sharing.h"
#include "viewer/graphs/graph_kinds.h"
#include "viewer/graphs/graphviz.h"

#include <stdio.h>
#include <string.h>

enum { MOST_SECONDS = 60 };

struct request {
  const char *kind, *noun;
  int top;
};

/* SVG has the graph's name. A PNG is known again by this chunk, and a PDF by a comment. */
static const char png_mark[] = "\0\0\0\x11tEXtSoftware\0Parlance\xf8\xac\x85\xb9";
enum { PNG_HEAD_SIZE = 33 };
#define SIGNATURE                                                                                  \
  "digraph parlance \\{|<\\?xml.{0,400}<!-- Title: parlance "                                      \
  "|\\x89PNG.{46}Parlance|%PDF.*%Parlance"

static const struct command_option kind_option = {.name = "kind",
                                                  .value = "KIND",
                                                  .kind = VALUE_CHOICE,
                                                  .choices = CHOICES("data", "mapping", "search"),
                                                  .help = "the graph to draw"};
static const struct command_option output_option =
    FILE_OUTPUT("a .svg, .dot, .png or .pdf file, or - to print DOT (default: FILE as -KIND.svg)");
static const struct command_option noun_option = {
    .name = "noun",
    .value = "NAME",
    .kind = VALUE_ARRAY,
    .help = "the mapping's array or function, or FILE:LINE of its loop or construct (default: the "
            "costliest array)"};
static const struct command_option nodes_option = {
    .name = "top",
    .value = "N",
    .choices = CHOICES("all"),
    .help = "keep the N costliest nodes of each kind, or 'all' (default: 12)"};

static const char *kind_of(const struct arguments *arguments) {
  const char *kind = kind_option.choices[option_choice(arguments, &kind_option)];
  if (!option_is_given(arguments, &noun_option)) return kind;
  if (option_is_given(arguments, &kind_option) && strcmp(kind, "mapping") != 0)
    die(STATUS_USAGE, "--noun goes with --kind mapping only");
  return "mapping";
}

static int parse_top(const char *text) {
  gint64 top = GRAPH_TOP;
  if (text && strcmp(text, "all") == 0) return GRAPH_ALL;
  if (text && !g_ascii_string_to_signed(text, 10, 1, GRAPH_ALL, &top, NULL))
    die(STATUS_USAGE, "--top takes a number from 1 up, or 'all', not '%s'", text);
  return (int)top;
}

static const char *format_of(const char *output) {
  static const char *const formats[] = {"svg", "dot", "png", "pdf"};
  const char *ending = strrchr(output, '.');
  if (strcmp(output, "-") == 0 || g_str_has_suffix(output, ".gv")) return "dot";
  for (size_t i = 0; ending && i < G_N_ELEMENTS(formats); i++)
    if (g_ascii_strcasecmp(ending + 1, formats[i]) == 0) return formats[i];
  die(STATUS_USAGE, "'%s' names no format; end it in .svg, .dot, .png or .pdf", output);
}

static struct graph *build(sqlite3 *profile, const struct request *request, char **error) {
  if (strcmp(request->kind, "data") == 0) return graph_of_data(profile, request->top, error);
  if (strcmp(request->kind, "mapping") == 0)
    return graph_of_mapping(profile, request->noun, request->top, error);
  if (!diagnosis_search(profile, NULL, error)) return NULL;
  return graph_of_search(profile, request->top, error);
}

/* In memory first, so that a failure leaves an earlier graph as it was. */
static GString *render(sqlite3 *profile, const struct request *request, const char *format) {
  char *error = NULL;
  g_autoptr(Graph) graph = build(profile, request, &error);
  if (!graph) die(STATUS_FAILED, "%s", error);
  g_autoptr(GString) dot = g_string_new(NULL);
  graph_append_dot(dot, graph, true);
  g_autofree char *text = sharing_without_homes(dot->str);
  g_string_assign(dot, text);
  if (strcmp(format, "dot") == 0) return g_steal_pointer(&dot);
  GString *drawing = graphviz_draw(dot, format, MOST_SECONDS, &error);
  if (!drawing) die(STATUS_FAILED, "%s, or write DOT with -o OUT.dot", error);
  if (strcmp(format, "png") == 0 && drawing->len > PNG_HEAD_SIZE)
    g_string_insert_len(drawing, PNG_HEAD_SIZE, png_mark, sizeof png_mark - 1);
  if (strcmp(format, "pdf") == 0) g_string_append(drawing, "%Parlance\n");
  return drawing;
}

static int graph(const struct arguments *arguments) {
  struct request request = {kind_of(arguments), option_text(arguments, &noun_option),
                            parse_top(option_text(arguments, &nodes_option))};
  const char *output = option_text(arguments, &output_option);
  const char *format = output ? format_of(output) : "svg";
  sqlite3 *profile = subject_open(arguments);
  g_autoptr(GString) drawing = render(profile, &request, format);
  sqlite3_close(profile);
  g_autofree char *suffix = g_strdup_printf("-%s.svg", request.kind);
  g_autofree char *target = subject_output(output, suffix);
  return save_bytes((struct destination){target, SIGNATURE, NULL, "names from the source code"},
                    drawing->str, drawing->len);
}

const struct command graph_command = {
    .name = "graph",
    .summary = "draw loops and arrays, one noun's mappings, or the diagnosis",
    .synopsis = "[FILE] [--kind KIND] [-o OUT] [OPTIONS]",
    .description = "All formats but DOT need Graphviz.",
    .operands = OPERANDS_PROFILE,
    .terms = DEFINITIONS({"data", "loops, and the arrays that they read and write"},
                         {"mapping", "one noun at the source, runtime and machine levels"},
                         {"search", "the hypotheses that the diagnosis tested"}),
    .options = OPTIONS(&kind_option, &output_option, &noun_option, &nodes_option, &pid_option),
    .examples =
        DEFINITIONS({"parlance graph -o data.svg", "draw which loops use which arrays"},
                    {"parlance graph --noun weight -o weight.png", "draw one array's mappings"}),
    .run = graph,
};
