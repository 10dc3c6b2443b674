/* Lays all the page's graphs out in one call of `dot`, and stores each with its nodes' targets. */
#include "viewer/graphs/graph_page.h"

#include "nvmodel/store/sql.h"
#include "viewer/data/rows.h"
#include "viewer/graphs/graph_kinds.h"
#include "viewer/graphs/graphviz.h"

#include <string.h>

enum { DATA, SEARCH, FIRST_MAPPING };
enum { MOST_SECONDS = 15 };

static const char tables[] =
    "CREATE TEMP TABLE graph (id, kind, array, title, notes, svg, failure);"
    "CREATE TEMP TABLE graph_node (graph, id, name, remark, array, file, line)";

static const char costliest[] =
    "SELECT n.name FROM array_total t JOIN noun n ON n.id = t.array "
    "ORDER BY t.seconds DESC, t.bytes_read + t.bytes_written DESC, n.name LIMIT 12";

static bool add(GPtrArray *graphs, struct graph *graph) {
  if (graph) g_ptr_array_add(graphs, graph);
  return graph != NULL;
}

/* One `svg` element for each graph, or NULL. No label can hold the end tag, since `<` is escaped.
 */
static char **draw(const GPtrArray *graphs, char **failure) {
  g_autoptr(GString) dot = g_string_new(NULL);
  for (guint i = 0; i < graphs->len; i++) graph_append_dot(dot, graphs->pdata[i], false);
  g_autoptr(GString) all = graphviz_draw(dot, "svg", MOST_SECONDS, failure);
  if (!all) return NULL;
  g_autoptr(GStrvBuilder) drawings = g_strv_builder_new();
  const char *start, *end = all->str;
  guint count = 0;
  for (; (start = strstr(end, "<svg")) && (end = strstr(start, "</svg>")); count++) {
    g_autofree char *svg = g_strndup(start, end - start + strlen("</svg>"));
    g_strv_builder_add(drawings, svg);
  }
  if (count == graphs->len) return g_strv_builder_end(drawings);
  *failure = g_strdup("Graphviz's 'dot' did not draw every graph; check its installation");
  return NULL;
}

static void store_nodes(struct sql_output *output, const struct graph *graph, int id) {
  for (guint i = 0; i < graph->nodes->len; i++) {
    const struct graph_node *node = &g_array_index(graph->nodes, struct graph_node, i);
    SQL_INSERT(output, "temp.graph_node", sql_integer(id), sql_integer(i), sql_text(node->name),
               sql_text(node->remark), sql_text(node->array), sql_text(node->file),
               sql_nonzero(node->line));
  }
}

bool graph_page_draw(sqlite3 *profile, char **error) {
  g_autoptr(GPtrArray) graphs = g_ptr_array_new_with_free_func((GDestroyNotify)graph_free);
  g_autoptr(Rows) arrays = rows_query(profile, costliest, error);
  if (!arrays || !add(graphs, graph_of_data(profile, GRAPH_TOP, error)) ||
      !add(graphs, graph_of_search(profile, GRAPH_TOP, error)))
    return false;
  for (int row = 0; row < arrays->count; row++)
    if (!add(graphs, graph_of_mapping(profile, rows_text(arrays, row, "name"), GRAPH_TOP, error)))
      return false;
  g_autofree char *failure = NULL;
  g_auto(GStrv) drawings = draw(graphs, &failure);
  struct sql_output output = {.db = profile};
  sql_execute(&output, tables);
  for (int i = 0; i < (int)graphs->len; i++) {
    const struct graph *graph = graphs->pdata[i];
    const char *kind = i == DATA ? "data" : i == SEARCH ? "search" : "mapping";
    const char *array = i < FIRST_MAPPING ? NULL : rows_text(arrays, i - FIRST_MAPPING, "name");
    SQL_INSERT(&output, "temp.graph", sql_integer(i), sql_text(kind), sql_text(array),
               sql_text(graph->title), sql_text(graph->notes->str),
               sql_text(drawings ? drawings[i] : NULL), sql_text(failure));
    store_nodes(&output, graph, i);
  }
  sql_flush(&output);
  *error = output.failure;
  return !output.failure;
}
