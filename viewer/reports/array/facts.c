/* Selects one array's rows from the profile's views, and writes them as JSON. */
#include "viewer/reports/array/facts.h"

#include "nvmodel/question/names.h"
#include "viewer/data/json.h"
#include "viewer/data/names.h"
#include "viewer/reports/coverage.h"

/* Bytes are as exact in each loop, name and thread as they are in the whole array. */
#define WITH_EXACT "SELECT *, (SELECT exact FROM arrays WHERE name = ?1) AS exact FROM "
#define ITS " WHERE array = ?1 ORDER BY "
#define BUSIEST "seconds DESC, bytes_read + bytes_written DESC"

static const struct {
  const char *key; /* in JSON */
  const char *sql;
} topics[TOPIC_COUNT] = {
    [TOPIC_RUN] = {"run", "SELECT * FROM run"},
    [TOPIC_NOTES] = {"notes", "SELECT * FROM notes"},
    [TOPIC_COVERAGE] = {"coverage", COVERAGE_SQL},
    [TOPIC_SUMMARY] = {"rows", "SELECT * FROM arrays WHERE name = ?1"},
    [TOPIC_LOOPS] = {"loops", WITH_EXACT "array_loops" ITS BUSIEST ", file, line"},
    [TOPIC_FIELDS] = {"fields", "SELECT * FROM fields" ITS
                                "stall_seconds DESC, bytes_read + bytes_written DESC, name"},
    [TOPIC_LOOP_FIELDS] = {"loop_fields", WITH_EXACT "loop_fields" ITS "seconds DESC, bytes DESC"},
    [TOPIC_NAMES] = {"names", WITH_EXACT "array_names" ITS BUSIEST ", name"},
    [TOPIC_THREADS] = {"threads", WITH_EXACT "array_threads" ITS "rank, pid, thread"},
    [TOPIC_PARTS] = {"parts", "SELECT * FROM array_parts" ITS "rank, pid, thread, part"},
    [TOPIC_HISTORY] = {"history", "SELECT * FROM array_history" ITS "bin"},
    [TOPIC_WAITS] = {"waits", "SELECT * FROM waits" ITS "seconds DESC, kind, file, line"},
    [TOPIC_FILES] = {"files", "SELECT * FROM files" ITS "io_bytes DESC, name"},
    [TOPIC_MESSAGE_TOTALS] =
        {"message_totals",
         "SELECT communicator, direction, CAST(total(bytes) AS INTEGER) AS bytes, "
         "CAST(total(calls) AS INTEGER) AS calls, total(seconds) AS seconds FROM messages WHERE "
         "array = ?1 GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 DESC"},
    [TOPIC_MESSAGES] = {"messages",
                        "SELECT * FROM messages" ITS "direction DESC, from_rank, to_rank"},
    [TOPIC_PACKED_FROM] =
        {"packed_from",
         "SELECT * FROM packed_from WHERE buffer = ?1 ORDER BY role DESC, bytes DESC, array"},
    [TOPIC_PACKED_INTO] = {"packed_into",
                           "SELECT * FROM packed_from" ITS "role DESC, bytes DESC, buffer"},
    [TOPIC_FILE_PATTERNS] = {"file_patterns",
                             "SELECT * FROM file_patterns" ITS "seconds DESC, name"},
    [TOPIC_KERNEL] = {"kernel", "SELECT * FROM kernel_stacks" ITS "seconds DESC, call, stack"},
    [TOPIC_COUNTERS] = {"counters", "SELECT * FROM counters" ITS "share DESC, event, file, line"},
};

bool array_facts_load(struct array_facts *facts, sqlite3 *profile, const char *typed,
                      char **error) {
  *facts = (struct array_facts){0};
  g_autoptr(Rows) arrays = rows_query(
      profile,
      "SELECT name, record_type FROM arrays LEFT JOIN (" NAMES_OF_RECORDS_SQL ") USING (name) "
      "WHERE storage IS NOT NULL ORDER BY " BUSIEST,
      error);
  int row = arrays ? names_resolve(arrays, "array", typed, error) : -1;
  if (row < 0) return false;
  const char *name = rows_text(arrays, row, "name");
  for (int topic = 0; topic < TOPIC_COUNT; topic++) {
    facts->about[topic] = rows_query_about(profile, topics[topic].sql, name, error);
    if (!facts->about[topic]) return false;
  }
  return true;
}

void array_facts_clear(struct array_facts *facts) {
  for (int topic = 0; topic < TOPIC_COUNT; topic++) rows_free(facts->about[topic]);
}

double array_figure(const struct array_facts *facts, const char *key) {
  return rows_number(facts->about[TOPIC_SUMMARY], 0, key);
}

const char *array_text(const struct array_facts *facts, const char *key) {
  return rows_text(facts->about[TOPIC_SUMMARY], 0, key);
}

void array_facts_write_json(FILE *out, const struct array_facts *facts) {
  json_begin(out, "array");
  for (int topic = 0; topic < TOPIC_COUNT; topic++) {
    fprintf(out, ",\n\"%s\": ", topics[topic].key);
    rows_write_json(out, facts->about[topic], 0);
  }
  json_end(out);
}
