/* What C cannot express: the entry from a probe, the ways into the kernel, a change of stack. */
	.text

/* The request lies above the return address, and the value above that. The code called from here
 * is built without vector registers, so only the integer ones need saving. */
	.globl	request_preserving
	.hidden	request_preserving
	.type	request_preserving, @function
	.p2align 4
request_preserving:
	.cfi_startproc
	.cfi_undefined rip	/* the probe has moved the stack pointer behind its function's back */
	endbr64
	push	%rbp
	mov	%rsp, %rbp
	and	$-16, %rsp
	push	%rax
	push	%rax
	push	%rcx
	push	%rdx
	push	%rsi
	push	%rdi
	push	%r8
	push	%r9
	push	%r10
	push	%r11
	mov	16(%rbp), %rdi
	mov	24(%rbp), %rsi
	call	request_serve
	pop	%r11
	pop	%r10
	pop	%r9
	pop	%r8
	pop	%rdi
	pop	%rsi
	pop	%rdx
	pop	%rcx
	pop	%rax
	leave
	ret
	.cfi_endproc
	.size	request_preserving, . - request_preserving

	.globl	system_call6
	.hidden	system_call6
	.type	system_call6, @function
system_call6:
	.cfi_startproc
	mov	%rdi, %rax
	mov	%rsi, %rdi
	mov	%rdx, %rsi
	mov	%rcx, %rdx
	mov	%r8, %r10
	mov	%r9, %r8
	mov	8(%rsp), %r9
	syscall
	ret
	.cfi_endproc
	.size	system_call6, . - system_call6

/* void *call_on_stack(void *argument, void *(*routine)(void *), void *top) */
	.globl	call_on_stack
	.hidden	call_on_stack
	.type	call_on_stack, @function
call_on_stack:
	.cfi_startproc
	push	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset rbp, -16
	mov	%rsp, %rbp
	.cfi_def_cfa_register rbp
	and	$-16, %rdx
	mov	%rdx, %rsp
	call	*%rsi
	leave
	.cfi_def_cfa rsp, 8
	ret
	.cfi_endproc
	.size	call_on_stack, . - call_on_stack

/* Unwinders know a signal's frame by exactly these bytes, if no table covers the one before. */
	nop
	.globl	signal_return
	.hidden	signal_return
	.type	signal_return, @function
signal_return:
	movq	$15, %rax	/* rt_sigreturn */
	syscall
	.size	signal_return, . - signal_return

	.section .note.GNU-stack, "", @progbits
