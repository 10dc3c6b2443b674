/* What the kernel tells of a process on this host. */
#ifndef PARLANCE_WRAPPER_SYSTEM_PROC_H
#define PARLANCE_WRAPPER_SYSTEM_PROC_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The file NAME of /proc/PID, for g_free. NULL if the process is gone, or hides it. */
char *proc_read(int pid, const char *name, gsize *size);

/* Zero if it is gone. */
int proc_parent(int pid);

bool proc_is_ours(int pid);

/* A number under /proc/sys/kernel; zero if there is none. */
int proc_kernel_setting(const char *name);

/* The path of parlance itself, for g_free. NULL without /proc. */
char *proc_own_program(void);

/* The path of a file in lib/parlance beside it, for g_free. */
char *proc_installed_file(const char *name);

/* Nanoseconds, on the clock of the times in segments. */
uint64_t proc_clock(void);

#endif
