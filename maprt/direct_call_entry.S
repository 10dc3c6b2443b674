/* From a stub of direct_calls.c to its wrapper. A compiler that sees a function's body may count on
 * the registers that it leaves alone, and need not align the stack for it. */
	.text
	.globl	direct_call_entry
	.hidden	direct_call_entry
	.type	direct_call_entry, @function
	.p2align 4
direct_call_entry:
	.cfi_startproc
	.cfi_def_cfa_offset 16	/* the stub has pushed the redirection */
	endbr64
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
	mov	8(%rbp), %r11
	mov	8(%r11), %r8
	mov	16(%rbp), %r9
	call	*(%r11)
	.irp	number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	movaps	16 * \number(%rsp), %xmm\number
	.endr
	lea	-9 * 8(%rbp), %rsp
	mov	8(%rbp), %r11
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
	.size	direct_call_entry, . - direct_call_entry

	.section .note.GNU-stack, "", @progbits
