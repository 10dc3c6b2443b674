/* Draws the graphs that the web page shows. */
#ifndef PARLANCE_VIEWER_GRAPHS_GRAPH_PAGE_H
#define PARLANCE_VIEWER_GRAPHS_GRAPH_PAGE_H

#include <sqlite3.h>
#include <stdbool.h>

/* Gives a searched profile's connection the temporary tables `graph` and `graph_node`. Where
 * Graphviz fails, they say so. If the profile does, `*error` is one line, to free(). */
bool graph_page_draw(sqlite3 *profile, char **error);

#endif
