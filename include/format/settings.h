/* The environment variables that tell the runtime what to record, and where. */
#ifndef PARLANCE_FORMAT_SETTINGS_H
#define PARLANCE_FORMAT_SETTINGS_H

/* The runtime records only if this variable names a folder. */
#define SEGMENT_FOLDER_VARIABLE "PARLANCE_SEGMENTS"
/* A process on a host that lacks that folder makes this one, to which the first has a link. */
#define SEGMENT_FALLBACK_VARIABLE "PARLANCE_SEGMENTS_FALLBACK"
#define SEGMENT_FALLBACK_LINK "other-hosts"
/* The name of the host that will merge, if that is known. */
#define SEGMENT_HOST_VARIABLE "PARLANCE_HOST"

/* The file to which the runtime appends its debug log. */
#define SEGMENT_LOG_VARIABLE "PARLANCE_LOG"

/* Set to anything but zero, this has page faults estimated without perf. */
#define SEGMENT_NO_PERF_VARIABLE "PARLANCE_NO_PERF"

/* The share of a thread's time that profiling should stay under, such as 0.03. */
#define SEGMENT_BUDGET_VARIABLE "PARLANCE_BUDGET"
/* Set to anything but zero, this has every check choose the probed copy. */
#define SEGMENT_EXACT_VARIABLE "PARLANCE_EXACT"

/* The events that each process may keep. Without it, or at zero, none is traced. */
#define SEGMENT_TRACE_VARIABLE "PARLANCE_TRACE"

/* If this is set, the kernel is sampled too. */
#define SEGMENT_KERNEL_VARIABLE "PARLANCE_KERNEL"
/* Perf's events to sample. Each is its type, its three words of configuration, its precision and
 * its name, with a space after each. */
#define SEGMENT_COUNTERS_VARIABLE "PARLANCE_COUNTERS"

enum { SEGMENT_MOST_EVENTS = 2000000, SEGMENT_MOST_COUNTERS = 4, COUNTER_NAME_SIZE = 128 };

#endif
