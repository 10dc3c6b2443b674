/* A graph of a profile, built up as statements in Graphviz's language, DOT. Any bytes may be given
 * as text, and they stay text. */
#ifndef PARLANCE_VIEWER_GRAPHS_GRAPH_H
#define PARLANCE_VIEWER_GRAPHS_GRAPH_H

#include <glib.h>
#include <stdbool.h>

/* GRAPH_TOP nodes of each kind stay readable on one screen. */
enum { GRAPH_TOP = 12, GRAPH_ALL = G_MAXINT, GRAPH_DETAILS = 3 };

enum node_look { NODE_ARRAY, NODE_CODE, NODE_PLAIN, NODE_RULED_OUT };
enum edge_look { EDGE_MAPS, EDGE_READS, EDGE_WRITES, EDGE_UPDATES, EDGE_RULED_OUT };

struct graph_node {
  enum node_look look;
  double share; /* of all thread time; it deepens the colour */
  const char *name;
  const char *details[GRAPH_DETAILS]; /* lines under the name; any may be NULL */
  const char *remark;                 /* for the web page's tooltip */
  const char *array, *file;           /* where a click leads */
  int line;
  const char *level; /* of the box that it stands in, or NULL */
  bool is_aligned;   /* all such nodes stand in one column */
};

struct graph_edge {
  int left, right;
  enum edge_look look;
  bool points_left;
  double weight; /* from 0 to 1 */
};

struct graph {
  const char *title;
  GString *notes; /* how to read it, and what was left out; a sentence or two on each line */
  GString *statements;
  GArray *nodes; /* of struct graph_node; the id of each in DOT and SVG is `n` and its index */
};

struct graph *graph_new(const char *title);
void graph_free(struct graph *graph);

typedef struct graph Graph;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

/* These texts are interned, and so never freed. graph_keep() frees its argument, which may be NULL.
 */
G_GNUC_PRINTF(1, 2) const char *graph_text(const char *format, ...);
const char *graph_keep(char *text);

/* As in `flux.c:88`; NULL without a path. */
const char *graph_place(const char *path, int line);

void graph_add_note(struct graph *graph, const char *note);

/* Returns the node's index. */
int graph_add_node(struct graph *graph, struct graph_node node);
void graph_add_edge(struct graph *graph, struct graph_edge edge);

/* The heading is the title and the notes. */
void graph_append_dot(GString *dot, const struct graph *graph, bool with_heading);

#endif
