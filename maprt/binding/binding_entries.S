/* Two entries for each binding, which tell the code behind them which binding it is. They use only
 * %r11, which no function takes an argument in. */
#include "maprt/binding/binding.h"

	.text
	.globl	binding_entries
	.hidden	binding_entries
	.type	binding_entries, @function
	.balign	BINDING_ENTRY_SIZE
binding_entries:
	.cfi_startproc
	.set	offset, 0
	.rept	MAX_BINDINGS
	.irp	goal, call_wrapper, call_resolver
	endbr64
	lea	bindings + offset(%rip), %r11
	jmp	\goal
	.balign	BINDING_ENTRY_SIZE
	.endr
	.set	offset, offset + BINDING_SIZE
	.endr

call_wrapper:
	push	(%r11)
	.cfi_adjust_cfa_offset 8
	push	%r11
	.cfi_adjust_cfa_offset 8
	mov	binding_called@gottpoff(%rip), %r11
	pop	%fs:(%r11)
	.cfi_adjust_cfa_offset -8
	pop	%r11
	.cfi_adjust_cfa_offset -8
	jmp	*%r11

/* As a procedure linkage table does it. */
call_resolver:
	push	24(%r11)
	.cfi_adjust_cfa_offset 8
	mov	16(%r11), %r11
	push	8(%r11)
	.cfi_adjust_cfa_offset 8
	jmp	*16(%r11)
	.cfi_endproc
	.size	binding_entries, . - binding_entries

	.section .note.GNU-stack, "", @progbits
