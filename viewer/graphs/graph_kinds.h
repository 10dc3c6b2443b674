/* The graphs that can be drawn of a profile. Each keeps the TOP costliest nodes of each kind, or
 * GRAPH_ALL. On failure it returns NULL, and `*error` is one line, for the caller to free(). */
#ifndef PARLANCE_VIEWER_GRAPHS_GRAPH_KINDS_H
#define PARLANCE_VIEWER_GRAPHS_GRAPH_KINDS_H

#include "viewer/graphs/graph.h"

#include <sqlite3.h>

/* Loops, and the arrays that they read and write. */
struct graph *graph_of_data(sqlite3 *profile, int top, char **error);

/* One noun's costs across the levels. NOUN is what a user typed: an array, a function, or the
 * FILE:LINE of a loop or construct. NULL is the costliest array. */
struct graph *graph_of_mapping(sqlite3 *profile, const char *noun, int top, char **error);

/* The profile must have been searched (nvmodel/diagnosis/search.h). */
struct graph *graph_of_search(sqlite3 *profile, int top, char **error);

#endif
