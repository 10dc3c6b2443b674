/* Writes page.html with the profile's rows in place of its empty data. */
#include "viewer/html.h"

#include "viewer/rows.h"

#include <string.h>

#define DATA_START "<script id=\"profile\" type=\"application/json\">"

extern const char html_page[];

static const struct {
  const char *name;
  const char *sql;
} parts[] = {
    {"run", "SELECT * FROM run"},
    {"notes", "SELECT * FROM notes"},
    {"coverage", "SELECT * FROM coverage ORDER BY what <> 'named arrays', seconds DESC"},
    {"lines", "SELECT * FROM lines ORDER BY file, line"},
    {"line_arrays", "SELECT * FROM line_arrays ORDER BY seconds DESC, bytes_read DESC, array"},
    {"sources", "SELECT * FROM sources ORDER BY file"},
};

static bool write_data(FILE *out, sqlite3 *profile, char **error) {
  g_autoptr(Rows) arrays =
      rows_of_view(profile, view_find(profile_views, "arrays"), NULL, NULL, error);
  if (!arrays) return false;
  fputs("{\"arrays\": ", out);
  rows_write_json(out, arrays, 0);
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
    g_autoptr(Rows) rows = rows_query(profile, parts[i].sql, error);
    if (!rows) return false;
    fprintf(out, ",\n\"%s\": ", parts[i].name);
    rows_write_json(out, rows, 0);
  }
  fputc('}', out);
  return true;
}

bool html_write(FILE *out, sqlite3 *profile, char **error) {
  const char *data = strstr(html_page, DATA_START) + strlen(DATA_START);
  fwrite(html_page, 1, data - html_page, out);
  if (!write_data(out, profile, error)) return false;
  fputs(strstr(data, "</script>"), out);
  return true;
}
