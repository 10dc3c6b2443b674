/* Writes the answer to a question, or what is wrong with the question. */
#ifndef PARLANCE_VIEWER_REPORTS_ANSWER_REPORT_H
#define PARLANCE_VIEWER_REPORTS_ANSWER_REPORT_H

#include "nvmodel/question/answer.h"
#include "viewer/reports/report.h"

/* REQUEST gives the format and the number of rows. On failure nothing is written, and `*error` is
 * one line, for the caller to free(). */
bool answer_report_write(FILE *out, FILE *aside, sqlite3 *profile, const struct answer *answer,
                         const struct report_request *request, char **error);

/* Writes QUESTION, and a line with a caret under AT. */
void answer_report_point_at(FILE *out, const char *question, struct span at);

#endif
