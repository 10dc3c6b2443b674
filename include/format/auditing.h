/* With an auditing library, glibc's loader sizes the threads' static storage before it has seen the
 * runtime, and then refuses to start the program. This setting leaves room. */
#ifndef PARLANCE_FORMAT_AUDITING_H
#define PARLANCE_FORMAT_AUDITING_H

#include <stdbool.h>
#include <string.h>

#define AUDIT_VARIABLE "LD_AUDIT"
#define TUNABLES_VARIABLE "GLIBC_TUNABLES"
#define ROOM_TUNABLE "glibc.rtld.optional_static_tls="
#define ROOM_SETTING ROOM_TUNABLE "16384"

/* From the values of the two variables, either of which may be null. */
static inline bool auditing_needs_room(const char *auditors, const char *tunables) {
  return auditors && *auditors && !(tunables && strstr(tunables, ROOM_TUNABLE));
}

#endif
