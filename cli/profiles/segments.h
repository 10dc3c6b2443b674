/* The folder that holds the segments of one run. */
#ifndef PARLANCE_CLI_PROFILES_SEGMENTS_H
#define PARLANCE_CLI_PROFILES_SEGMENTS_H

#include "format/segment.h"

#include <stdbool.h>

/* How the names of such folders begin. That of a run of one command has a dot in front. */
#define SEGMENTS_PREFIX "parlance-segments-"

/* A new, empty one, for g_free. NULL on failure, with errno set. */
char *segments_make_folder(const char *parent);
/* Names the folder in PARENT that processes make if their host lacks FOLDER, and links to it. For
 * g_free. */
char *segments_name_fallback(const char *folder, const char *parent);
/* With its fallback. */
void segments_remove_folder(const char *folder);

/* Of the segment at PATH. Zeros if it has none. */
struct segment_header segments_header(const char *path);
/* An empty one only says that a process found no room. */
bool segments_exist(const char *folder);
/* Whether they are from an MPI job that has more ranks. */
bool segments_lack_ranks(const char *folder);
/* Whether a process on this host may be writing one. */
bool segments_are_in_use(const char *folder);

/* Shows other hosts those of processes that started in that time, and were killed. */
void segments_flush(const char *folder, uint64_t start_time, uint64_t end_time);
/* Their names get NUMBER in front. Returns zero or an errno. */
int segments_copy(const char *from, const char *to, unsigned number);

#endif
