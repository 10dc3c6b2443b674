/* The environment that makes a command and its children load the runtime and record. */
#ifndef PARLANCE_CLI_LAUNCH_PRELOAD_H
#define PARLANCE_CLI_LAUNCH_PRELOAD_H

struct preload {
  char *library; /* a path that LD_PRELOAD can hold */
  char *link;    /* to the runtime's folder, if LD_PRELOAD cannot hold its path; or null */
};

/* Where the runtime should be, for g_free. NULL without /proc. */
char *preload_runtime_path(void);

/* The same, but dies if it is not there. */
char *preload_find_runtime(void);

/* Returns zero, or the errno of why RUNTIME cannot be given a usable path, by a link in PARENT. */
int preload_open(struct preload *preload, const char *runtime, const char *parent);

/* Our own environment with the runtime added. Free it with g_strfreev. */
char **preload_environment(const struct preload *preload, const char *segment_folder);

void preload_close(struct preload *preload);

#endif
