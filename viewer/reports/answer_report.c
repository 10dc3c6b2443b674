/* Shows an answer as one figure, with a table under it if the question has `by`. */
#include "viewer/reports/answer_report.h"

#include "viewer/data/json.h"
#include "viewer/reports/overhead.h"
#include "viewer/terminal/table.h"
#include "viewer/text/text.h"

#include <string.h>

struct reply {
  const struct answer *answer;
  int top;
  struct rows *run, *notes, *total;
  struct rows *rows; /* NULL without `by` */
};

static struct column value_column(const struct metric *metric) {
  return (struct column){.title = metric->name,
                         .key = "value",
                         .kind = column_kind_of(metric->unit),
                         .basis = metric->basis == BASIS_SAMPLED ? BASIS_SAMPLED : BASIS_COUNTED};
}

static struct table_marks write_total(const struct terminal *terminal, const struct reply *reply) {
  struct column column = value_column(reply->answer->metric);
  struct cell_source source = {.rows = reply->total, .scale = cell_time_scale(reply->run)};
  struct cell cell = cell_at(&source, 0, &column);
  terminal_printf(terminal, STYLE_HEADING, "%s: %s", reply->answer->reading,
                  cell.text ? cell.text : "not measured");
  g_free(cell.text);
  return (struct table_marks){cell.doubt == BASIS_COUNTED, cell.doubt == BASIS_SAMPLED};
}

/* A column whose key the rows lack takes no room. */
static void write_rows(const struct terminal *terminal, const struct reply *reply,
                       struct table_marks *marks) {
  const char *kind = reply->answer->kind;
  bool is_place = strcmp(kind, "loop") == 0 || strcmp(kind, "line") == 0;
  bool tells_process = strcmp(kind, "thread") == 0 && rows_number(reply->run, 0, "processes") > 1;
  g_autofree char *title = text_printable(kind);
  const struct column columns[] = {
      {"rank", tells_process ? "rank" : "", COLUMN_NUMBER, 1, BASIS_KNOWN, NULL},
      {"pid", tells_process ? "pid" : "", COLUMN_NUMBER, 2, BASIS_KNOWN, NULL},
      {title, is_place ? "file" : "name", is_place ? COLUMN_LOCATION : COLUMN_TEXT, 0, BASIS_KNOWN,
       "line"},
      {"at", is_place ? "" : "file", COLUMN_LOCATION, 3, BASIS_KNOWN, "line"},
      {"function", "function", COLUMN_TEXT, 3, BASIS_KNOWN, NULL},
      {"verb", "verb", COLUMN_TEXT, 3, BASIS_KNOWN, NULL},
      value_column(reply->answer->metric),
      {"", "value", COLUMN_BAR, 4, BASIS_KNOWN, NULL},
      {NULL},
  };
  fputc('\n', terminal->out);
  table_write(terminal,
              &(struct table_request){&(struct view){.columns = columns}, reply->rows, reply->top,
                                      NULL, cell_time_scale(reply->run)},
              marks);
  table_write_cut(terminal, reply->top, reply->rows->count, SEE_TOP_ALL);
}

static void write_text(FILE *out, const struct reply *reply) {
  struct terminal terminal = terminal_for(out);
  struct table_marks marks = write_total(&terminal, reply);
  if (reply->rows && reply->rows->count) write_rows(&terminal, reply, &marks);
  table_write_legend(&terminal, marks);
  overhead_write(&terminal, reply->run);
  table_write_notes(&terminal, reply->notes, "note: ");
}

static void write_json(FILE *out, const struct reply *reply) {
  const struct answer *answer = reply->answer;
  json_begin(out, "answer");
  json_add_text(out, "question", answer->reading);
  json_add_text(out, "metric", answer->metric->name);
  fputs(", ", out);
  rows_write_json_members(out, reply->total, 0);
  json_add_rows(out, "notes", reply->notes, 0);
  if (reply->rows) {
    json_add_text(out, "by", answer->kind);
    json_add_rows(out, "rows", reply->rows, reply->top);
  }
  json_end(out);
}

/* Only the notes that were stored: they say what is missing, where the others comment on arrays. */
static bool load(struct reply *reply, sqlite3 *profile, char **error) {
  const struct answer *answer = reply->answer;
  return (reply->run = rows_query(profile, "SELECT * FROM run", error)) &&
         (reply->notes = rows_query(profile, "SELECT kind, text FROM note ORDER BY id", error)) &&
         (reply->total = rows_read(answer->total, error)) &&
         (!answer->rows || (reply->rows = rows_read(answer->rows, error)));
}

bool answer_report_write(FILE *out, FILE *aside, sqlite3 *profile, const struct answer *answer,
                         const struct report_request *request, char **error) {
  struct reply reply = {.answer = answer, .top = request->top};
  bool loaded = load(&reply, profile, error);
  if (loaded && request->format == FORMAT_TEXT) write_text(out, &reply);
  if (loaded && request->format == FORMAT_JSON) write_json(out, &reply);
  if (loaded && request->format == FORMAT_CSV) {
    struct terminal remarks = terminal_for(aside);
    table_write_notes(&remarks, reply.notes, "parlance: ");
    rows_write_csv(out, reply.rows ? reply.rows : reply.total, reply.top);
  }
  rows_free(reply.run);
  rows_free(reply.notes);
  rows_free(reply.total);
  rows_free(reply.rows);
  return loaded;
}

static char *printable_start(const char *question, size_t length) {
  g_autofree char *start = g_strndup(question, length);
  return text_printable(g_strdelimit(start, "\t\n\r", ' '));
}

static int column_of(const char *question, int offset) {
  g_autofree char *start = printable_start(question, offset);
  return text_width(start);
}

void answer_report_point_at(FILE *out, const char *question, struct span at) {
  g_autofree char *printable = printable_start(question, strlen(question));
  int column = column_of(question, at.start);
  g_autofree char *tail = g_strnfill(MAX(column_of(question, at.end) - column - 1, 0), '~');
  fprintf(out, "  %s\n  %*s^%s\n", printable, column, "", tail);
}
