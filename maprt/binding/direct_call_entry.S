/* From a redirected call to its wrapper. A compiler that sees a function's body may count on the
 * registers that it leaves alone, and need not align the stack for it. */
#include "maprt/binding/direct_calls.h"

	.text
	.globl	direct_call_entries
	.hidden	direct_call_entries
	.type	direct_call_entries, @function
	.balign	DIRECT_CALL_ENTRY_SIZE
direct_call_entries:
	.cfi_startproc
	.set	offset, 0
	.rept	MAX_WRAPPED_FUNCTIONS
	.cfi_def_cfa_offset 8
	endbr64
	push	$offset
	.cfi_def_cfa_offset 16
	jmp	call_wrapper
	.balign	DIRECT_CALL_ENTRY_SIZE
	.set	offset, offset + WRAPPED_FUNCTION_SIZE
	.endr

call_wrapper:
	push	%rbp
	.cfi_def_cfa_offset 24
	.cfi_offset rbp, -24
	mov	%rsp, %rbp
	.cfi_def_cfa_register rbp
	.irp	register, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rax
	push	%\register
	.endr
	sub	$16 * 16, %rsp
	and	$-16, %rsp
	.irp	number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	movaps	%xmm\number, 16 * \number(%rsp)
	.endr
	lea	wrapped_functions(%rip), %r11
	add	8(%rbp), %r11
	mov	8(%r11), %r8
	mov	16(%rbp), %r9
	call	*(%r11)
	.irp	number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	movaps	16 * \number(%rsp), %xmm\number
	.endr
	lea	-9 * 8(%rbp), %rsp
	lea	wrapped_functions(%rip), %r11
	add	8(%rbp), %r11
	cmpb	$0, 16(%r11)	/* whether it has a result */
	pop	%r11
	cmove	%r11, %rax
	.irp	register, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rbp
	pop	%\register
	.endr
	.cfi_def_cfa rsp, 16
	.cfi_restore rbp
	add	$8, %rsp
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
	.size	direct_call_entries, . - direct_call_entries

	.section .note.GNU-stack, "", @progbits
