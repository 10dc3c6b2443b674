/* Bodies for libgomp's tasks. Each goes on to `gomp_run_task` with its own number. */
#include "maprt/adaptors/openmp/gomp_tasks.h"
#include "maprt/arch/assembly.inc"

	numbered_entries gomp_task_entries, (1<<TASK_ENTRY_BITS), TASK_ENTRY_SIZE, gomp_run_task
