/* What the data graph and the mappings share: both draw links between two kinds of node, `a` and
 * `b`, pruned by graphs/pruning.sql, whose columns the keys here are. */
#ifndef PARLANCE_VIEWER_GRAPHS_GRAPH_LINKS_H
#define PARLANCE_VIEWER_GRAPHS_GRAPH_LINKS_H

#include "viewer/data/rows.h"
#include "viewer/graphs/graph.h"

struct links {
  struct graph *graph; /* the caller's */
  struct rows *rows;   /* costliest first */
  GHashTable *nodes[2];
  int drawn;
};

enum side { SIDE_A, SIDE_B };

/* Reads the links that SQL defines, and starts a graph. NOUNS is for a query with that parameter.
 */
bool links_read(struct links *links, sqlite3 *profile, const char *sql, const char *nouns, int top,
                char **error);

/* Notes what was left out, calling the two kinds of node A and B, and returns the graph. */
struct graph *links_finish(struct links *links, const char *a, const char *b);

/* The index of the row's node on one side. The first row to name a node describes it. */
int links_node(struct links *links, int row, enum side side,
               struct graph_node (*describe)(const struct rows *rows, int row));

/* Draws the row's link, as wide as it is costly. */
void links_draw(struct links *links, int row, struct graph_edge edge);

double links_share(const struct rows *rows, double seconds);

/* Both on one line; either may be NULL. */
const char *links_join(const char *first, const char *second);

/* As in `61 % · 1.2 s`, with `~` if there are few SAMPLES, which is NaN for a time that is not
 * sampled. NULL where SECONDS is NaN. */
const char *links_time(const struct rows *rows, double seconds, double samples);

/* Of the row's node `a`, as in `reads ~2 GiB · writes 1 GiB`; NULL where there are neither. */
const char *links_traffic(const struct rows *rows, int row);

#endif
