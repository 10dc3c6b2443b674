/* What C cannot express: the entry from a probe, the ways into the kernel, a change of stack. */
	.text

/* The request lies above the return address, and the value above that. Each of the two quick
 * paths saves just the registers that it uses. */
	.globl	request_preserving
	.hidden	request_preserving
	.type	request_preserving, @function
	.p2align 4
request_preserving:
	.cfi_startproc
	.cfi_undefined rip	/* the probe has moved the stack pointer behind its function's back */
	endbr64
	testb	$7, 8(%rsp)
	jz	quick_touch
	jmp	quick_tallies
	.cfi_endproc
	.size	request_preserving, . - request_preserving

/* The same, for probes in portable C. */
	.globl	request_serve
	.hidden	request_serve
	.type	request_serve, @function
request_serve:
	.cfi_startproc
	endbr64
	push	%rsi
	push	%rdi
	.cfi_adjust_cfa_offset 16
	call	request_preserving
	add	$16, %rsp
	.cfi_adjust_cfa_offset -16
	ret
	.cfi_endproc
	.size	request_serve, . - request_serve

/* Takes the arguments of `request_finish` on the stack. The code called from here is built without
 * vector registers, so only the integer ones need saving. */
	.globl	request_finish_preserving
	.hidden	request_finish_preserving
	.type	request_finish_preserving, @function
	.p2align 4
request_finish_preserving:
	.cfi_startproc
	.cfi_undefined rip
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
	mov	32(%rbp), %rdx
	call	request_finish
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
	ret	$24
	.cfi_endproc
	.size	request_finish_preserving, . - request_finish_preserving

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
