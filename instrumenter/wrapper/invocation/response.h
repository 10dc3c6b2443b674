/* Response files (`@FILE`), read and written as gcc and clang do. */
#ifndef PARLANCE_WRAPPER_INVOCATION_RESPONSE_H
#define PARLANCE_WRAPPER_INVOCATION_RESPONSE_H

#include <glib.h>

/* WORDS with each response file replaced by its words, to be freed with g_strfreev. NULL if one is
 * missing, includes itself, or is a pipe, which only the compiler may read; or if there are
 * thousands. */
char **response_expand(char *const *words);

/* The text of a response file that holds WORDS. */
char *response_text(char *const *words);

#endif
