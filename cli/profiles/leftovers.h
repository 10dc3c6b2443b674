/* The segments of a run that never wrote its profile, and how to get one from them. */
#ifndef PARLANCE_CLI_PROFILES_LEFTOVERS_H
#define PARLANCE_CLI_PROFILES_LEFTOVERS_H

#include <stdbool.h>

#define PRIVATE_SEGMENTS_PREFIX ".parlance-segments-"

/* Marks the folder as in use for as long as this process lives, and as meant for PROFILE. */
void leftovers_claim(const char *segment_folder, const char *profile);

/* An empty one only says that a process found no room. */
bool leftovers_has_segments(const char *segment_folder);

/* One line on a segment folder in FOLDER that no living run has claimed, or NULL. For g_free. */
char *leftovers_advice(const char *folder);

#endif
