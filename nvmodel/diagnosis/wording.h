/* What rules word their findings with: text with holes. */
#ifndef PARLANCE_NVMODEL_DIAGNOSIS_WORDING_H
#define PARLANCE_NVMODEL_DIAGNOSIS_WORDING_H

#include <stdbool.h>

/* An SQL expression for text in which `{…}` holds SQL, for g_free(). It is NULL where the text
 * comes out empty. Returns NULL if the braces do not pair. */
char *wording_as_sql(const char *text, bool keeps_lines);

#endif
