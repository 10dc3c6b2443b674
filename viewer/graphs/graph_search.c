/* The diagnosis as a tree: the run, the hypotheses that refine each other, and where they hold. */
#include "nvmodel/units/units.h"
#include "viewer/data/rows.h"
#include "viewer/graphs/graph_kinds.h"

#include <math.h>

extern const char search_sql[];

struct tree {
  struct graph *graph;
  const struct rows *rows;
  int *nodes; /* of each row; the root's where the row is left out */
};

static const char *share_of(const struct rows *rows, int row) {
  double severity = fmax(rows_number(rows, row, "severity"), 0);
  const char *share = graph_keep(units_estimated_share(severity));
  return graph_text("%s%s", *share == '<' ? "" : "~", share);
}

static struct graph_node describe_hypothesis(const struct rows *rows, int row) {
  const char *property = rows_text(rows, row, "property");
  const char *title = rows_text(rows, row, "title");
  const char *why = rows_text(rows, row, "why"), *state = rows_text(rows, row, "state");
  if (!rows_is(rows, row, "state", "true"))
    return (struct graph_node){.name = graph_text("%s: %s", property, state),
                               .remark = why ? why : title};
  bool is_measured = rows_number(rows, row, "severity") > 0;
  return (struct graph_node){
      .look = NODE_CODE,
      .name = is_measured ? graph_text("%s · %s", property, share_of(rows, row)) : property,
      .details = {title},
      .remark = why};
}

static const char *where(const struct rows *rows, int row, const char *place) {
  static const char *const parts[][2] = {
      {"field", "field "}, {"function", "in "}, {"rank", "rank "}, {"thread", "thread "}};
  GString *phrase = g_string_new(place);
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
    const char *text = rows_text(rows, row, parts[i][0]);
    if (text) g_string_append_printf(phrase, "%s%s%s", phrase->len ? ", " : "", parts[i][1], text);
  }
  return graph_keep(g_string_free(phrase, !phrase->len));
}

static const char *outcome(const struct rows *rows, int row) {
  const char *other = rows_text(rows, row, "explained_by");
  if (other) return graph_text("same cause as %s", other);
  if (rows_is(rows, row, "state", "ruled out")) return "ruled out";
  return graph_text("%s%s", rows_is(rows, row, "state", "finding") ? "a fix could save " : "",
                    share_of(rows, row));
}

static struct graph_node describe_focus(const struct rows *rows, int row) {
  const char *array = rows_text(rows, row, "array");
  const char *file = rows_text(rows, row, "file");
  int line = rows_whole(rows, row, "line");
  const char *place = graph_place(file, line);
  const char *subject = array ? array : place ? place : "the whole run";
  return (struct graph_node){
      .look = rows_is(rows, row, "state", "finding") ? NODE_ARRAY : NODE_PLAIN,
      .name = subject,
      .details = {where(rows, row, array ? place : NULL), outcome(rows, row)},
      .remark = rows_text(rows, row, "why"),
      .array = array,
      .file = file,
      .line = line};
}

static int parent_node(const struct tree *tree, int row) {
  double parent = rows_number(tree->rows, row, "parent");
  while (row-- > 0)
    if (rows_number(tree->rows, row, "id") == parent) return tree->nodes[row];
  return 0;
}

static void draw_row(struct tree *tree, int row) {
  bool holds = rows_number(tree->rows, row, "holds") == 1;
  struct graph_node node = rows_is(tree->rows, row, "kind", "focus")
                               ? describe_focus(tree->rows, row)
                               : describe_hypothesis(tree->rows, row);
  node.share = rows_number(tree->rows, row, "severity");
  if (!holds) node.look = NODE_RULED_OUT;
  tree->nodes[row] = graph_add_node(tree->graph, node);
  graph_add_edge(tree->graph, (struct graph_edge){.left = parent_node(tree, row),
                                                  .right = tree->nodes[row],
                                                  .look = holds ? EDGE_MAPS : EDGE_RULED_OUT,
                                                  .weight = node.share});
}

static void draw_rows(struct tree *tree, int top) {
  int untested = 0, ruled_out = 0, lesser = 0;
  for (int row = 0; row < tree->rows->count; row++)
    if (top == GRAPH_ALL || rows_number(tree->rows, row, "is_kept") == 1)
      draw_row(tree, row);
    else if (rows_is(tree->rows, row, "kind", "hypothesis"))
      untested++;
    else if (rows_is(tree->rows, row, "state", "ruled out"))
      ruled_out++;
    else
      lesser++;
  const int counts[] = {untested, ruled_out, lesser};
  const char *const kinds[] = {"hypotheses not tested", "places ruled out", "lesser results"};
  g_autoptr(GString) list = g_string_new(NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
    if (counts[i])
      g_string_append_printf(list, "%s%s (%d)", list->len ? ", " : "", kinds[i], counts[i]);
  if (list->len) graph_add_note(tree->graph, graph_text("Left out: %s.", list->str));
}

struct graph *graph_of_search(sqlite3 *profile, int top, char **error) {
  g_autofree char *limit = g_strdup_printf("%d", top);
  g_autoptr(Rows) rows = rows_query_about(profile, search_sql, limit, error);
  g_autoptr(Rows) verdict = rows ? rows_query(profile, "SELECT * FROM verdict", error) : NULL;
  if (!verdict) return NULL;
  g_autofree int *nodes = g_new0(int, rows->count);
  struct tree tree = {graph_new("The search for what is wrong"), rows, nodes};
  graph_add_note(tree.graph,
                 graph_text("Each hypothesis that holds leads to finer ones, and to findings, "
                            "which are blue. %s",
                            verdict->count ? rows_text(verdict, 0, "text") : ""));
  graph_add_node(tree.graph, (struct graph_node){.look = NODE_PLAIN, .name = "the run"});
  draw_rows(&tree, top);
  return tree.graph;
}
