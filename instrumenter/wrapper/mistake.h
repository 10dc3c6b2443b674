/* Tells a call of a compiler from `parlance ./solver`, where `run` was forgotten. */
#ifndef PARLANCE_WRAPPER_MISTAKE_H
#define PARLANCE_WRAPPER_MISTAKE_H

#include <stdbool.h>

/* Whether the command ARGV is plainly no call of a compiler. If so, prints what to type instead. */
bool mistake_report(char *const *argv);

#endif
