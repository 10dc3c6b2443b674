/* Writes a comparison as one web page that needs no other file. */
#ifndef PARLANCE_VIEWER_REPORTS_DIFF_DIFF_PAGE_H
#define PARLANCE_VIEWER_REPORTS_DIFF_DIFF_PAGE_H

#include "viewer/reports/diff/diff_tables.h"

/* TOP is the most rows of each kind, or zero for all. */
void diff_page_write(FILE *out, const struct diff_tables *tables, int top);

#endif
