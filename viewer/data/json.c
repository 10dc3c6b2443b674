/* The punctuation between the values that text.c and rows.c write. */
#include "viewer/data/json.h"

#include "viewer/text/text.h"

#include <string.h>

void json_begin(FILE *out, const char *view) {
  fprintf(out, "{\"schema\": %d", JSON_SCHEMA);
  if (view) json_add_text(out, "view", view);
}

void json_end(FILE *out) { fputs("}\n", out); }

void json_add_key(FILE *out, const char *key) { fprintf(out, ", \"%s\": ", key); }

void json_add_text(FILE *out, const char *key, const char *text) {
  json_add_key(out, key);
  if (text)
    text_write_json(out, text, strlen(text));
  else
    fputs("null", out);
}

void json_add_rows(FILE *out, const char *key, const struct rows *rows, int limit) {
  json_add_key(out, key);
  rows_write_json(out, rows, limit);
}
