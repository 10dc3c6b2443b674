/* The tables in which people read a comparison, the same in text and on a page. */
#ifndef PARLANCE_VIEWER_REPORTS_DIFF_DIFF_TABLES_H
#define PARLANCE_VIEWER_REPORTS_DIFF_DIFF_TABLES_H

#include "nvmodel/definitions/metrics.h"
#include "viewer/data/rows.h"

enum { DIFF_SECTIONS = 6, DIFF_COLUMNS = 10 };

struct diff_section {
  const char *title;
  struct column columns[DIFF_COLUMNS];
  struct rows *rows; /* of one kind, without the nouns that stayed the same */
};

struct diff_tables {
  const struct metric *metric;
  struct rows *sides, *warnings, *all_facts, *changes;
  struct rows *facts; /* those that differ */
  struct diff_section sections[DIFF_SECTIONS];
  char *verdict;
};

/* On failure `*error` is one line, for g_free. Clear TABLES either way. */
bool diff_tables_load(struct diff_tables *tables, sqlite3 *comparison, const struct metric *metric,
                      char **error);
void diff_tables_clear(struct diff_tables *tables);

#endif
