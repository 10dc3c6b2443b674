/* Has Graphviz's `dot`, from PATH, lay out and draw graphs. */
#ifndef PARLANCE_VIEWER_GRAPHS_GRAPHVIZ_H
#define PARLANCE_VIEWER_GRAPHS_GRAPHVIZ_H

#include <glib.h>

/* The graphs of DOT, one after another, in a FORMAT such as "svg". `dot` is ended after SECONDS. On
 * failure returns NULL, and `*error` is one line, for the caller to free(). */
GString *graphviz_draw(const GString *dot, const char *format, double seconds, char **error);

#endif
