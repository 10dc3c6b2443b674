/* Fills an SQLite database in one transaction, and remembers the first failure. */
#include "nvmodel/sql.h"

#include <glib.h>

static void check(struct sql_output *output, int status) {
  if (status == SQLITE_OK || status == SQLITE_DONE || output->failure) return;
  output->failure = g_strdup(sqlite3_errmsg(output->db));
}

/* Counting its memory makes SQLite lock a mutex for each allocation. This must precede its use. */
__attribute__((constructor)) static void configure(void) {
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  sqlite3_config(SQLITE_CONFIG_MULTITHREAD);
}

void sql_open(struct sql_output *output, const char *path) {
  int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
  *output = (struct sql_output){0};
  check(output, sqlite3_open_v2(path, &output->db, flags, NULL));
  sql_execute(output,
              "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF; "
              "PRAGMA temp_store = MEMORY; BEGIN");
}

void sql_execute(struct sql_output *output, const char *script) {
  if (!output->failure) check(output, sqlite3_exec(output->db, script, NULL, NULL, NULL));
}

static void prepare_insert(struct sql_output *output, const char *table, size_t count) {
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "INSERT INTO %s VALUES (?", table);
  for (size_t i = 1; i < count; i++) g_string_append(text, ", ?");
  g_string_append_c(text, ')');
  sqlite3_finalize(output->insert);
  check(output, sqlite3_prepare_v2(output->db, text->str, -1, &output->insert, NULL));
  output->insert_table = table;
}

static int bind_value(sqlite3_stmt *statement, int index, const struct sql_value *value) {
  switch (value->type) {
  case SQLITE_INTEGER: return sqlite3_bind_int64(statement, index, value->integer);
  case SQLITE_FLOAT: return sqlite3_bind_double(statement, index, value->real);
  case SQLITE_TEXT: return sqlite3_bind_text(statement, index, value->text, -1, SQLITE_STATIC);
  default: return sqlite3_bind_null(statement, index);
  }
}

void sql_insert_row(struct sql_output *output, const char *table, const struct sql_value *values,
                    size_t count) {
  if (!output->failure && table != output->insert_table) prepare_insert(output, table, count);
  if (output->failure) return;
  for (size_t i = 0; i < count; i++) check(output, bind_value(output->insert, i + 1, &values[i]));
  check(output, sqlite3_step(output->insert));
  sqlite3_reset(output->insert);
}

void sql_finish(struct sql_output *output) {
  g_clear_pointer(&output->insert, sqlite3_finalize);
  sql_execute(output, "COMMIT");
}
