/* What gomp_tasks.c and gomp_task_entries.S agree on. */
#ifndef PARLANCE_MAPRT_ADAPTORS_OPENMP_GOMP_TASKS_H
#define PARLANCE_MAPRT_ADAPTORS_OPENMP_GOMP_TASKS_H

#define TASK_ENTRY_BITS 14
#define TASK_ENTRY_SIZE 16

#endif
