/* The debug log, and assertions. Both are safe in a probe and in a signal handler, and keep errno.
 */
#ifndef PARLANCE_MAPRT_OS_LOG_H
#define PARLANCE_MAPRT_OS_LOG_H

#include "maprt/os/system.h"

extern HIDDEN bool is_logging;
/* Only in tests and under the sanitizers. Otherwise a failure is logged, and the program goes on.
 */
extern HIDDEN bool assertions_are_fatal;

/* Null or empty, the file ends the log. */
void log_to(const char *file);
/* Takes what `text_format` does. */
__attribute__((cold, format(printf, 1, 2))) void log_line(const char *format, ...);
__attribute__((cold)) void assertion_failed(const char *function, const char *condition);

#define LOG(...) (UNLIKELY(PEEK(is_logging)) ? log_line(__VA_ARGS__) : (void)0)
#define ASSERT(condition) (LIKELY(condition) ? (void)0 : assertion_failed(__func__, #condition))

#endif
