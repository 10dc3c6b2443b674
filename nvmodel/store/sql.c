/* Fills an SQLite database in one transaction, and remembers the first failure. */
#include "nvmodel/store/sql.h"

#include "nvmodel/store/sql_memory.h"

#include <string.h>

/* Starting a statement costs as much as a short row does. */
enum { BATCH_ROWS = 16 };

/* The rows that are yet to go into one table. */
struct batch {
  struct batch *next;
  const char *table;
  size_t columns, count; /* `count` is of values */
  GStringChunk *texts;
  sqlite3_stmt *insert; /* for a full batch */
  struct sql_value values[];
};

static void check(struct sql_output *output, int status) {
  if (status == SQLITE_OK || status == SQLITE_DONE || output->failure) return;
  /* "Disk I/O error" would hide a quota, or a limit on the size of files. */
  int cause = status == SQLITE_IOERR ? sqlite3_system_errno(output->db) : 0;
  if (status == SQLITE_IOERR && !cause)
    sqlite3_file_control(output->db, NULL, SQLITE_FCNTL_LAST_ERRNO, &cause);
  output->failure = g_strdup(cause ? g_strerror(cause) : sqlite3_errmsg(output->db));
}

__attribute__((constructor)) static void configure(void) {
  sql_memory_configure();
  sqlite3_config(SQLITE_CONFIG_MULTITHREAD);
}

sqlite3_stmt *sql_prepare(sqlite3 *db, const char *query) {
  sqlite3_stmt *statement = NULL;
  sqlite3_prepare_v2(db, query, -1, &statement, NULL);
  return statement;
}

double sql_number(sqlite3 *db, const char *query) {
  FOR_EACH_ROW(row, db, query) return sqlite3_column_double(row, 0);
  return 0;
}

bool sql_run(sqlite3 *db, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *script = sqlite3_vmprintf(format, arguments);
  va_end(arguments);
  int status = script ? sqlite3_exec(db, script, NULL, NULL, NULL) : SQLITE_NOMEM;
  sqlite3_free(script);
  return status == SQLITE_OK;
}

/* Without locks: the file has one writer, and not every file system has them. */
void sql_open(struct sql_output *output, const char *path) {
  int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
  *output = (struct sql_output){0};
  check(output, sqlite3_open_v2(path, &output->db, flags, "unix-none"));
  sql_execute(output,
              "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF; "
              "PRAGMA temp_store = MEMORY; PRAGMA cache_size = -512; BEGIN");
}

static sqlite3_stmt *prepare_insert(struct sql_output *output, const struct batch *batch,
                                    size_t rows) {
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "INSERT INTO %s VALUES (?", batch->table);
  for (size_t i = 1; i < rows * batch->columns; i++)
    g_string_append(text, i % batch->columns ? ",?" : "),(?");
  g_string_append_c(text, ')');
  sqlite3_stmt *statement = NULL;
  check(output, sqlite3_prepare_v2(output->db, text->str, -1, &statement, NULL));
  return statement;
}

static int bind_value(sqlite3_stmt *statement, int index, const struct sql_value *value) {
  switch (value->type) {
  case SQLITE_INTEGER: return sqlite3_bind_int64(statement, index, value->integer);
  case SQLITE_FLOAT: return sqlite3_bind_double(statement, index, value->real);
  case SQLITE_TEXT: return sqlite3_bind_text(statement, index, value->text, -1, SQLITE_STATIC);
  default: return sqlite3_bind_null(statement, index);
  }
}

static void insert(struct sql_output *output, sqlite3_stmt *statement,
                   const struct sql_value *values, size_t count) {
  if (output->failure) return;
  for (size_t i = 0; i < count; i++) check(output, bind_value(statement, i + 1, &values[i]));
  check(output, sqlite3_step(statement));
  sqlite3_reset(statement);
}

static void end_batch(struct sql_output *output, struct batch *batch) {
  g_autoptr(sqlite3_stmt) one_row = batch->count ? prepare_insert(output, batch, 1) : NULL;
  for (size_t i = 0; i < batch->count; i += batch->columns)
    insert(output, one_row, batch->values + i, batch->columns);
  sqlite3_finalize(batch->insert);
  g_string_chunk_free(batch->texts);
  g_free(batch);
}

void sql_flush(struct sql_output *output) {
  for (struct batch *batch; (batch = output->batches);) {
    output->batches = batch->next;
    end_batch(output, batch);
  }
}

void sql_execute(struct sql_output *output, const char *script) {
  sql_flush(output);
  if (!output->failure) check(output, sqlite3_exec(output->db, script, NULL, NULL, NULL));
}

static struct batch *batch_for(struct sql_output *output, const char *table, size_t columns) {
  struct batch *batch = output->batches;
  while (batch && batch->table != table && strcmp(batch->table, table) != 0) batch = batch->next;
  if (batch) return batch;
  batch = g_malloc(sizeof *batch + BATCH_ROWS * columns * sizeof *batch->values);
  *batch = (struct batch){output->batches, table, columns, 0, g_string_chunk_new(1024), NULL};
  return output->batches = batch;
}

void sql_insert_row(struct sql_output *output, const char *table, const struct sql_value *values,
                    size_t count) {
  struct batch *batch = batch_for(output, table, count);
  g_assert(count == batch->columns);
  for (size_t i = 0; i < count; i++) {
    struct sql_value *kept = &batch->values[batch->count++];
    *kept = values[i];
    if (kept->text) kept->text = g_string_chunk_insert(batch->texts, kept->text);
  }
  if (batch->count < BATCH_ROWS * count) return;
  if (!batch->insert) batch->insert = prepare_insert(output, batch, BATCH_ROWS);
  insert(output, batch->insert, batch->values, batch->count);
  batch->count = 0;
  g_string_chunk_clear(batch->texts);
}

void sql_finish(struct sql_output *output) { sql_execute(output, "COMMIT"); }
