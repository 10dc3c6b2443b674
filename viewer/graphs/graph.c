/* Writes nodes and edges in DOT. The colours are the web page's light ones, and
 * page/views/graphs/graphs.css replaces them by the classes given here. */
#include "viewer/graphs/graph.h"

#include "nvmodel/model/nouns.h"
#include "viewer/text/text.h"

#include <math.h>
#include <string.h>

#define INK "#1b1f27"
#define FAINT "#555e6d"

enum { NAME_WIDTH = 44, DETAIL_WIDTH = 52, NOTE_WIDTH = 130, MOST_LINES = 5, HEATS = 5 };

static const char *const blues[HEATS] = {"#f5fafd", "#e3f1fa", "#cbe5f6", "#add6f1", "#8cc5eb"};
static const char *const oranges[HEATS] = {"#fffcf5", "#fef2d5", "#fde3a7", "#fbcb8b", "#f8b076"};
static const char *const whites[HEATS] = {"#ffffff", "#ffffff", "#ffffff", "#ffffff", "#ffffff"};

static const struct {
  const char *class, *style, *border, *const *fills;
} node_looks[] = {
    [NODE_ARRAY] = {"array", "rounded,filled", "#0072b2", blues},
    [NODE_CODE] = {"code", "filled", "#b98a55", oranges},
    [NODE_PLAIN] = {"plain", "filled", "#8d95a5", whites},
    [NODE_RULED_OUT] = {"ruled-out", "dashed,filled", "#b4bac6", whites},
};

static const struct {
  const char *class, *colour, *style;
} edge_looks[] = {
    [EDGE_MAPS] = {"maps", "#737c8e99", "solid"},
    [EDGE_READS] = {"reads", "#3d94d1", "solid"},
    [EDGE_WRITES] = {"writes", "#d55e00", "solid"},
    [EDGE_UPDATES] = {"updates", "#009e73", "solid"},
    [EDGE_RULED_OUT] = {"ruled-out", "#b4bac6", "dashed"},
};

struct graph *graph_new(const char *title) {
  struct graph *graph = g_new(struct graph, 1);
  *graph = (struct graph){title, g_string_new(NULL), g_string_new(NULL),
                          g_array_new(FALSE, FALSE, sizeof(struct graph_node))};
  return graph;
}

void graph_free(struct graph *graph) {
  if (!graph) return;
  g_string_free(graph->notes, TRUE);
  g_string_free(graph->statements, TRUE);
  g_array_unref(graph->nodes);
  g_free(graph);
}

const char *graph_keep(char *text) {
  const char *kept = g_intern_string(text);
  g_free(text);
  return kept;
}

const char *graph_text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return graph_keep(text);
}

const char *graph_place(const char *path, int line) {
  if (!path) return NULL;
  const char *name = file_name(path);
  return line > 0 ? graph_text("%s:%d", name, line) : g_intern_string(name);
}

void graph_add_note(struct graph *graph, const char *note) {
  g_string_append_printf(graph->notes, "%s%s", graph->notes->len ? "\n" : "", note);
}

/* Labels are XML, in which Graphviz then expands escapes such as \N. It refuses an empty one. */
static void append_escaped(GString *dot, const char *printable) {
  if (!printable[strspn(printable, " ")]) g_string_append(dot, "&#160;");
  for (const char *p = printable; *p; p = g_utf8_next_char(p)) {
    gunichar c = g_utf8_get_char(p);
    if (c == '\\')
      g_string_append(dot, "\\\\");
    else if (c == '&' || c == '<' || c == '>')
      g_string_append(dot, c == '&' ? "&amp;" : c == '<' ? "&lt;" : "&gt;");
    else
      g_string_append_unichar(dot, c == 0xFFFE || c == 0xFFFF ? 0xFFFD : c);
  }
}

struct lettering {
  int size, width, lines;
  const char *colour, *align;
  bool is_bold;
};

static void append_line(GString *dot, const char *printable, struct lettering how) {
  g_autofree char *line = text_shorten(printable, how.width);
  /* Marks that take no room could make it longer than Graphviz reads. */
  if (g_utf8_strlen(line, -1) > 4L * how.width) *g_utf8_offset_to_pointer(line, 4L * how.width) = 0;
  g_string_append_printf(dot, "\n    <tr><td align=\"%s\"><font point-size=\"%d\" color=\"%s\">%s",
                         how.align, how.size, how.colour, how.is_bold ? "<b>" : "");
  append_escaped(dot, line);
  g_string_append_printf(dot, "%s</font></td></tr>", how.is_bold ? "</b>" : "");
}

static void append_lines(GString *dot, const char *text, struct lettering how) {
  g_autofree char *printable = text_printable(text);
  g_autofree char *wrapped = text_wrap(*printable ? printable : " ", how.width, 0);
  g_auto(GStrv) lines = g_strsplit(wrapped, "\n", how.lines);
  for (char **line = lines; *line; line++) append_line(dot, g_strdelimit(*line, "\n", ' '), how);
}

#define TABLE "<<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\">"

static void append_label(GString *dot, const struct graph_node *node) {
  bool is_faint = node->look == NODE_RULED_OUT;
  g_string_append(dot, "label=" TABLE);
  append_lines(dot, node->name,
               (struct lettering){is_faint ? 11 : 13, NAME_WIDTH, 2, is_faint ? FAINT : INK,
                                  "center", !is_faint});
  for (int i = 0; i < GRAPH_DETAILS; i++)
    if (node->details[i])
      append_lines(dot, node->details[i],
                   (struct lettering){11, DETAIL_WIDTH, MOST_LINES, FAINT, "center", false});
  g_string_append(dot, "</table>>");
}

static int heat_of(double share) {
  return (share >= 0.01) + (share >= 0.04) + (share >= 0.12) + (share >= 0.3);
}

static void append_level(GString *dot, const char *level, int node) {
  g_string_append_printf(
      dot,
      "  subgraph cluster_%s { graph [class=\"level\", label=\"%s level\", labeljust=l, "
      "style=\"rounded,filled\", color=\"#dcdfe5\", fillcolor=\"#f4f5f7\", margin=14]; n%d }\n",
      level, level, node);
}

int graph_add_node(struct graph *graph, struct graph_node node) {
  int index = (int)graph->nodes->len, heat = heat_of(node.share);
  g_string_append_printf(
      graph->statements,
      "  n%d [id=n%d, class=\"%s heat%d\", style=\"%s\", color=\"%s\", fillcolor=\"%s\", ", index,
      index, node_looks[node.look].class, heat, node_looks[node.look].style,
      node_looks[node.look].border, node_looks[node.look].fills[heat]);
  append_label(graph->statements, &node);
  g_string_append(graph->statements, "]\n");
  if (node.level) append_level(graph->statements, node.level, index);
  if (node.is_aligned)
    g_string_append_printf(graph->statements, "  subgraph aligned { rank=same; n%d }\n", index);
  struct graph_node kept = {.name = g_intern_string(node.name),
                            .remark = g_intern_string(node.remark),
                            .array = g_intern_string(node.array),
                            .file = g_intern_string(node.file),
                            .line = node.line};
  g_array_append_val(graph->nodes, kept);
  return index;
}

void graph_add_edge(struct graph *graph, struct graph_edge edge) {
  double weight = edge.weight > 0 ? fmin(edge.weight, 1) : 0;
  bool is_access = edge.look != EDGE_MAPS && edge.look != EDGE_RULED_OUT;
  const char *direction = !is_access                  ? "none"
                          : edge.look == EDGE_UPDATES ? "both"
                          : edge.points_left          ? "back"
                                                      : "forward";
  g_string_append_printf(graph->statements,
                         "  n%d -> n%d [id=\"n%d_n%d\", class=\"%s\", color=\"%s\", style=%s, "
                         "dir=%s, penwidth=%.1f, arrowsize=%.2f, weight=%d]\n",
                         edge.left, edge.right, edge.left, edge.right, edge_looks[edge.look].class,
                         edge_looks[edge.look].colour, edge_looks[edge.look].style, direction,
                         1 + 5 * pow(weight, 0.7), 0.7 - 0.2 * weight, 1 + (int)(9 * weight));
}

static void append_heading(GString *dot, const struct graph *graph) {
  g_auto(GStrv) notes = g_strsplit(graph->notes->str, "\n", -1);
  g_string_append(dot, "  labelloc=t labeljust=l label=" TABLE);
  append_lines(dot, graph->title, (struct lettering){17, 80, 1, INK, "left", true});
  for (char **note = notes; *note; note++)
    append_lines(dot, *note, (struct lettering){11, NOTE_WIDTH, MOST_LINES, FAINT, "left", false});
  g_string_append(dot, "\n    <tr><td height=\"12\"></td></tr></table>>\n");
}

void graph_append_dot(GString *dot, const struct graph *graph, bool with_heading) {
  g_string_append(
      dot, "digraph parlance {\n"
           "  graph [rankdir=LR, ranksep=1.2, nodesep=0.14, pad=0.25, fontsize=12, "
           "fontname=Arial, fontcolor=\"" FAINT "\"]\n"
           "  node [shape=box, fontname=Arial, margin=\"0.12,0.06\", height=0.3, width=1.9]\n"
           "  edge [tailport=e, headport=w]\n");
  g_string_append(dot, graph->statements->str);
  if (with_heading) append_heading(dot, graph);
  g_string_append(dot, "}\n");
}
