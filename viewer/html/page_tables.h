/* The data of the web page: a table for each query under page/, named after its file. */
#ifndef PARLANCE_VIEWER_HTML_PAGE_TABLES_H
#define PARLANCE_VIEWER_HTML_PAGE_TABLES_H

#include <sqlite3.h>
#include <stdbool.h>

/* In base64, a zlib stream of JSON: `{NAME: {"columns": […], "rows": [[…], …]}, …}`. On failure
 * returns NULL, and `*error` is one line to free(). */
char *page_tables_pack(sqlite3 *profile, bool with_source, char **error);

#endif
