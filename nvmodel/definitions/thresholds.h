/* The thresholds that more than one place uses. SQL and rules write one as `$FEW_SAMPLES`, once it
 * is listed in expansion.c. */
#ifndef PARLANCE_NVMODEL_DEFINITIONS_THRESHOLDS_H
#define PARLANCE_NVMODEL_DEFINITIONS_THRESHOLDS_H

/* A time that rests on fewer samples is off by a third or more, and is marked. */
#define FEW_SAMPLES 10

/* With fewer, one sample that falls into the runtime would break any budget for the overhead. */
#define FEWEST_OVERHEAD_SAMPLES 20

/* Of an array's time, what one cause must take to be its main one. There are more than two causes,
 * so that is under a half. */
#define MAIN_CAUSE_SHARE 0.4

/* What a loop reads from one place over and over, the compiler keeps in a register. So many such
 * bytes weigh as much as one other. */
#define REPEATED_BYTES_PER_BYTE 64

/* A fix that saves less than this share of the time is lost in the noise between two runs. */
#define MINOR_SEVERITY 0.02

/* A shorter run has too few samples to judge, and would be slowed much by a search or a
 * calibration.
 */
#define LEAST_JUDGED_SECONDS 0.25

/* A finding with less confidence is more likely wrong than right. */
#define LEAST_SURE_CONFIDENCE 0.5

/* Fewer calls, regions, tasks or threads cost too little in all, at microseconds each, for their
 * number to be the fault. */
#define MANY_EVENTS 500

/* Below this, ranks that write to one file spend longer on its locks and blocks than on bytes. */
#define SMALL_WRITE_BYTES (16 << 10)

/* Counts have no noise, so a rank whose count is this many times the others' surely has more work.
 */
#define MORE_WORK_RATIO 1.15

/* Fewer samples may meet in one cache line by chance. */
#define FEWEST_SHARING_SAMPLES 8

/* An array that was allocated so many times its peak size was given back and taken again. One that
 * grows by doubling stays under twice. */
#define CHURN_RATIO 2.5

/* A smaller array has too few huge pages, at 2 MiB each, for advice on them to pay. */
#define HUGE_PAGE_ARRAY_BYTES (8 << 20)

/* The patcher could not parse more units in its time, so a profile need not list them all. */
#define MOST_PATCHED_UNITS 200

/* With more rows of costs, or of history, the web page has them summed over the threads. */
#define MOST_THREAD_COSTS 150000
#define MOST_THREAD_BINS 50000

/* The time axis is divided more finely than any thread's history is. */
#define TIME_PARTS 128

#endif
