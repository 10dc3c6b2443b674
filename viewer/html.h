/* Turns a profile into one web page that needs no other file and no server. */
#ifndef PARLANCE_VIEWER_HTML_H
#define PARLANCE_VIEWER_HTML_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stdio.h>

/* On failure the page is incomplete, and `*error` is one line, for the caller to free(). */
bool html_write(FILE *out, sqlite3 *profile, char **error);

#endif
