/* Bodies for libgomp's tasks. Each goes on to `gomp_run_task` with its own number. */
#include "maprt/adaptors/openmp/gomp_tasks.h"

	.text
	.globl	gomp_task_entries
	.hidden	gomp_task_entries
	.type	gomp_task_entries, @function
	.balign	TASK_ENTRY_SIZE
gomp_task_entries:
	.cfi_startproc
	.set	number, 0
	.rept	1 << TASK_ENTRY_BITS
	endbr64
	mov	$number, %esi
	jmp	gomp_run_task
	.balign	TASK_ENTRY_SIZE
	.set	number, number + 1
	.endr
	.cfi_endproc
	.size	gomp_task_entries, . - gomp_task_entries

	.section .note.GNU-stack, "", @progbits
