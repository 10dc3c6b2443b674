/* What every web page that we write needs: its template filled, and text kept as text. */
#ifndef PARLANCE_VIEWER_TEXT_MARKUP_H
#define PARLANCE_VIEWER_TEXT_MARKUP_H

#include <stdio.h>

/* A template is a valid page, with a comment `<!-- parlance ... -->` on a line of its own wherever
 * something goes. Writes PAGE up to the next such mark, and returns what follows that. */
const char *markup_write_to_mark(FILE *out, const char *page);

/* ATTRIBUTES are ours. TEXT is any valid UTF-8. */
void markup_write_element(FILE *out, const char *tag, const char *attributes, const char *text);

#endif
