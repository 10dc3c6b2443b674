/* Writes the JSON object that a command prints, one member after another. */
#ifndef PARLANCE_VIEWER_DATA_JSON_H
#define PARLANCE_VIEWER_DATA_JSON_H

#include "viewer/data/rows.h"

enum { JSON_SCHEMA = 1 };

/* The object opens with its schema, and with VIEW unless that is NULL. */
void json_begin(FILE *out, const char *view);
void json_end(FILE *out);

/* These follow another member. KEY is ours, and needs no escapes; TEXT may be NULL. */
void json_add_key(FILE *out, const char *key);
void json_add_text(FILE *out, const char *key, const char *text);

/* The first LIMIT rows, or all if that is zero. */
void json_add_rows(FILE *out, const char *key, const struct rows *rows, int limit);

#endif
