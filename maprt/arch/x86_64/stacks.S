/* The change to another stack, and the return from a signal handler. */
#include "maprt/arch/assembly.inc"

	function call_on_stack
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
	end_function call_on_stack

/* It runs on into the next. */
	.globl	signal_stop_and_return
	.hidden	signal_stop_and_return
signal_stop_and_return:
	mov	%rdi, %rsp
	mov	$186, %eax	/* gettid */
	syscall
	mov	%eax, %edi
	mov	$19, %esi	/* SIGSTOP */
	mov	$200, %eax	/* tkill */
	syscall

/* Unwinders know a signal's frame by exactly these bytes, if no table covers the one before.
 * gdb looks at them only if the symbol has `sigaction` in its name. */
	.globl	sigaction_return
	.hidden	sigaction_return
	.type	sigaction_return, @function
sigaction_return:
	movq	$15, %rax	/* rt_sigreturn */
	syscall
	.size	sigaction_return, . - sigaction_return
