/* The result of a query, held whole, so that nothing is printed from a file that proves damaged.
 * Where a function fails it sets `*error` to one line, for the caller to free(). */
#ifndef PARLANCE_VIEWER_DATA_ROWS_H
#define PARLANCE_VIEWER_DATA_ROWS_H

#include "viewer/data/view.h"

#include <glib.h>
#include <sqlite3.h>
#include <stdio.h>

struct rows {
  int count;
  int key_count;
  char **keys;
  GPtrArray *values; /* of sqlite3_value, row after row */
};

struct rows *rows_query(sqlite3 *database, const char *sql, char **error);

/* The same, with TEXT for the query's parameter, if it has one. */
struct rows *rows_query_about(sqlite3 *database, const char *sql, const char *text, char **error);

/* Runs a statement, which stays the caller's. */
struct rows *rows_read(sqlite3_stmt *statement, char **error);

/* SORT is a key, a column's title, or NULL for the view's own order. PARAMETER is for a source
 * that has one, else NULL. */
struct rows *rows_of_view(sqlite3 *database, const struct view *view, const char *parameter,
                          const char *sort, char **error);

void rows_free(struct rows *rows);

typedef struct rows Rows;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_free)

/* NULL where the value is null, or there is no such row or key. */
const char *rows_text(const struct rows *rows, int row, const char *key);
bool rows_is(const struct rows *rows, int row, const char *key, const char *text);

/* NaN where the value is no number, or there is no such row or key. */
double rows_number(const struct rows *rows, int row, const char *key);

/* An id, a line or a flag; zero where the value is none. */
int rows_whole(const struct rows *rows, int row, const char *key);

/* Of the numbers under KEY; zero if there are none. */
double rows_total(const struct rows *rows, const char *key);
double rows_largest(const struct rows *rows, const char *key);

/* Write the first LIMIT rows, or all if that is zero: a JSON array of objects, or CSV with a
 * heading. */
void rows_write_json(FILE *out, const struct rows *rows, int limit);
void rows_write_csv(FILE *out, const struct rows *rows, int limit);

/* Writes one row as the inside of a JSON object. */
void rows_write_json_members(FILE *out, const struct rows *rows, int row);

/* Writes any value as JSON, with REAL_FORMAT for a number that is no integer. */
void rows_write_json_value(FILE *out, sqlite3_value *value, const char *real_format);

#endif
