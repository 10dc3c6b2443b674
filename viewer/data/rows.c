/* Selects rows from a profile or a binary's map, and writes them as data. */
#include "viewer/data/rows.h"

#include "nvmodel/store/sql.h"
#include "viewer/text/text.h"

#include <math.h>
#include <string.h>

void rows_free(struct rows *rows) {
  if (!rows) return;
  g_strfreev(rows->keys);
  g_ptr_array_unref(rows->values);
  g_free(rows);
}

static struct rows *read_all(sqlite3 *database, sqlite3_stmt *statement, char **error) {
  g_autoptr(Rows) rows = g_new0(struct rows, 1);
  rows->key_count = sqlite3_column_count(statement);
  rows->keys = g_new0(char *, rows->key_count + 1);
  for (int i = 0; i < rows->key_count; i++)
    rows->keys[i] = g_strdup(sqlite3_column_name(statement, i));
  rows->values = g_ptr_array_new_with_free_func((GDestroyNotify)sqlite3_value_free);
  int status;
  for (; (status = sqlite3_step(statement)) == SQLITE_ROW; rows->count++)
    for (int i = 0; i < rows->key_count; i++)
      g_ptr_array_add(rows->values, sqlite3_value_dup(sqlite3_column_value(statement, i)));
  if (status == SQLITE_DONE) return g_steal_pointer(&rows);
  *error = g_strdup_printf("'%s' is damaged (%s); make it again with 'parlance run'",
                           sqlite3_db_filename(database, "main"), sqlite3_errmsg(database));
  return NULL;
}

struct rows *rows_read(sqlite3_stmt *statement, char **error) {
  return read_all(sqlite3_db_handle(statement), statement, error);
}

struct rows *rows_query_about(sqlite3 *database, const char *sql, const char *text, char **error) {
  sqlite3_stmt *statement = sql_prepare(database, sql);
  if (sqlite3_bind_parameter_count(statement))
    sqlite3_bind_text(statement, 1, text, -1, SQLITE_STATIC);
  struct rows *rows = read_all(database, statement, error);
  sqlite3_finalize(statement);
  return rows;
}

struct rows *rows_query(sqlite3 *database, const char *sql, char **error) {
  return rows_query_about(database, sql, NULL, error);
}

static const char *source_of(const struct view *view) {
  return view->source ? view->source : view->name;
}

/* Only a name that the database itself has is put into a query. */
static const char *sort_key(sqlite3 *database, const struct view *view, const char *sort,
                            char **error) {
  g_autofree char *sql = g_strdup_printf("SELECT * FROM %s LIMIT 0", source_of(view));
  g_autoptr(Rows) empty = rows_query(database, sql, error);
  if (!empty) return NULL;
  if (g_strv_contains((const char *const *)empty->keys, sort)) return sort;
  for (const struct column *column = view->columns; column->title; column++)
    if (strcmp(column->title, sort) == 0) return column->key;
  g_autofree char *keys = g_strjoinv(", ", empty->keys);
  *error = g_strdup_printf("cannot sort %s by '%s'; use a column's title or one of: %s", view->name,
                           sort, keys);
  return NULL;
}

/* Text from A to Z, the largest figure first, and what was not measured last. */
static char *order_by(const char *key) {
  return sqlite3_mprintf("\"%w\" IS NULL, iif(typeof(\"%w\") = 'text', \"%w\", 0), \"%w\" %s, ",
                         key, key, key, key, view_key_is_ordinal(key) ? "ASC" : "DESC");
}

struct rows *rows_of_view(sqlite3 *database, const struct view *view, const char *parameter,
                          const char *sort, char **error) {
  const char *key = sort ? sort_key(database, view, sort, error) : NULL;
  if (sort && !key) return NULL;
  char *first = key ? order_by(key) : NULL;
  g_autofree char *sql = g_strdup_printf("SELECT * FROM %s ORDER BY %s%s", source_of(view),
                                         first ? first : "", view->order);
  sqlite3_free(first);
  return rows_query_about(database, sql, parameter, error);
}

static sqlite3_value *value_at(const struct rows *rows, int row, int index) {
  return rows->values->pdata[(size_t)row * rows->key_count + index];
}

static sqlite3_value *value_of(const struct rows *rows, int row, const char *key) {
  for (int i = 0; key && row < rows->count && i < rows->key_count; i++)
    if (strcmp(rows->keys[i], key) == 0) return value_at(rows, row, i);
  return NULL;
}

static bool is_number(sqlite3_value *value) {
  int type = sqlite3_value_type(value);
  return (type == SQLITE_INTEGER || type == SQLITE_FLOAT) && isfinite(sqlite3_value_double(value));
}

static bool is_text(sqlite3_value *value) {
  return sqlite3_value_type(value) == SQLITE_TEXT || sqlite3_value_type(value) == SQLITE_BLOB;
}

static const char *text_of(sqlite3_value *value) {
  const char *text = sql_text_of(value);
  return text ? text : "";
}

const char *rows_text(const struct rows *rows, int row, const char *key) {
  sqlite3_value *value = value_of(rows, row, key);
  return value && sqlite3_value_type(value) != SQLITE_NULL ? text_of(value) : NULL;
}

bool rows_is(const struct rows *rows, int row, const char *key, const char *text) {
  return g_strcmp0(rows_text(rows, row, key), text) == 0;
}

double rows_number(const struct rows *rows, int row, const char *key) {
  sqlite3_value *value = value_of(rows, row, key);
  return value && is_number(value) ? sqlite3_value_double(value) : NAN;
}

int rows_whole(const struct rows *rows, int row, const char *key) {
  double number = rows_number(rows, row, key);
  return number > 0 && number <= INT_MAX ? (int)number : 0;
}

double rows_total(const struct rows *rows, const char *key) {
  double total = 0;
  for (int row = 0; row < rows->count; row++) total += fmax(rows_number(rows, row, key), 0);
  return total;
}

double rows_largest(const struct rows *rows, const char *key) {
  double largest = 0;
  for (int row = 0; row < rows->count; row++) largest = fmax(largest, rows_number(rows, row, key));
  return largest;
}

void rows_write_json_value(FILE *out, sqlite3_value *value, const char *real_format) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  if (sqlite3_value_type(value) == SQLITE_INTEGER) {
    fprintf(out, "%lld", sqlite3_value_int64(value));
  } else if (is_number(value)) {
    fputs(g_ascii_formatd(digits, sizeof digits, real_format, sqlite3_value_double(value)), out);
  } else if (is_text(value)) {
    const char *text = text_of(value);
    text_write_json(out, text, sqlite3_value_bytes(value));
  } else {
    fputs("null", out);
  }
}

static void write_value(FILE *out, const char *key, sqlite3_value *value) {
  if (is_number(value) && view_key_is_flag(key))
    fputs(sqlite3_value_int64(value) ? "true" : "false", out);
  else
    rows_write_json_value(out, value, "%.15g");
}

static int limited(const struct rows *rows, int limit) {
  return limit ? MIN(limit, rows->count) : rows->count;
}

void rows_write_json_members(FILE *out, const struct rows *rows, int row) {
  for (int i = 0; i < rows->key_count; i++) {
    if (i) fputs(", ", out);
    text_write_json(out, rows->keys[i], strlen(rows->keys[i]));
    fputs(": ", out);
    write_value(out, rows->keys[i], value_at(rows, row, i));
  }
}

void rows_write_json(FILE *out, const struct rows *rows, int limit) {
  fputc('[', out);
  for (int row = 0; row < limited(rows, limit); row++) {
    fputs(row ? ",\n {" : "\n {", out);
    rows_write_json_members(out, rows, row);
    fputc('}', out);
  }
  fputs(rows->count ? "\n]" : "]", out);
}

void rows_write_csv(FILE *out, const struct rows *rows, int limit) {
  for (int i = 0; i < rows->key_count; i++) {
    text_write_csv(out, rows->keys[i]);
    fputc(i + 1 < rows->key_count ? ',' : '\n', out);
  }
  for (int row = 0; row < limited(rows, limit); row++)
    for (int i = 0; i < rows->key_count; i++) {
      sqlite3_value *value = value_at(rows, row, i);
      if (is_number(value)) write_value(out, rows->keys[i], value);
      if (is_text(value)) text_write_csv(out, text_of(value));
      fputc(i + 1 < rows->key_count ? ',' : '\n', out);
    }
}
