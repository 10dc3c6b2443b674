/* The macros of arch/assembly.inc, for x86-64. */

	.macro	function name
	.globl	\name
	.hidden	\name
	.type	\name, @function
	.p2align 4
\name:
	.cfi_startproc
	.endm

	.macro	end_function name
	.cfi_endproc
	.size	\name, . - \name
	.endm

	.macro	save registers:vararg
	.irp	register, \registers
	push	%\register
	.cfi_adjust_cfa_offset 8
	.endr
	.endm

	.macro	restore registers:vararg
	.irp	register, \registers
	pop	%\register
	.cfi_adjust_cfa_offset -8
	.endr
	.endm

/* The request lies above the return address, and the value and the weight above that. */
	.macro	probe_entries preserving, portable, touch, others
	function \preserving
	.cfi_undefined rip	/* the probe has moved the stack pointer behind its function's back */
	endbr64
	testb	$7, 8(%rsp)
	jz	\touch
	jmp	\others
	end_function \preserving

	function \portable
	endbr64
	save	rdx, rsi, rdi
	call	\preserving
	add	$24, %rsp
	.cfi_adjust_cfa_offset -24
	ret
	end_function \portable
	.endm

/* The request path is built without vector registers, so only the integer ones need saving. */
	.macro	saving_entry name, callee
	function \name
	.cfi_undefined rip
	push	%rbp
	mov	%rsp, %rbp
	and	$-16, %rsp
	save	rax, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
	mov	16(%rbp), %rdi
	mov	24(%rbp), %rsi
	mov	32(%rbp), %rdx
	mov	40(%rbp), %rcx
	call	\callee
	restore	r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
	leave
	ret	$32
	end_function \name
	.endm

/* The check lies above the return address, then the callee number, and then the red zone. */
	.macro	check_entries preserving, portable, callee
	function \preserving
	.cfi_undefined rip
	endbr64
	push	%rbp
	mov	%rsp, %rbp
	and	$-16, %rsp
	save	rax, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
	mov	16(%rbp), %rdi
	mov	24(%rbp), %rsi
	mov	8(%rbp), %rdx
	lea	32 + 128(%rbp), %rcx
	mov	(%rbp), %r8
	call	\callee
	mov	%rax, 24(%rbp)
	restore	r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
	leave
	ret
	end_function \preserving

	function \portable
	endbr64
	mov	(%rsp), %rdx
	lea	8(%rsp), %rcx
	mov	%rbp, %r8
	jmp	\callee
	end_function \portable
	.endm

	.macro	numbered_entries name, count, size, callee
	function \name
	.set	.Lnumber, 0
	.rept	\count
	endbr64
	mov	$.Lnumber, %esi
	jmp	\callee
	.balign	\size
	.set	.Lnumber, .Lnumber + 1
	.endr
	end_function \name
	.endm

/* They use only %r11, which no function takes an argument in. */
	.macro	binding_entries name, count, size, table, stride, called
	function \name
	.set	.Loffset, 0
	.rept	\count
	.irp	goal, .Lto_wrapper, .Lto_resolver
	endbr64
	lea	\table + .Loffset(%rip), %r11
	jmp	\goal
	.balign	\size
	.endr
	.set	.Loffset, .Loffset + \stride
	.endr

.Lto_wrapper:
	push	(%r11)
	.cfi_adjust_cfa_offset 8
	save	r11
	mov	\called@gottpoff(%rip), %r11
	pop	%fs:(%r11)
	.cfi_adjust_cfa_offset -8
	restore	r11
	jmp	*%r11

/* As a procedure linkage table does it. */
.Lto_resolver:
	push	24(%r11)
	.cfi_adjust_cfa_offset 8
	mov	16(%r11), %r11
	push	8(%r11)
	.cfi_adjust_cfa_offset 8
	jmp	*16(%r11)
	end_function \name
	.endm

/* A compiler that sees a function's body may count on the registers that it leaves alone, and need
 * not align the stack for it. */
	.macro	direct_call_entries name, count, size, table, stride
	function \name
	.set	.Loffset, 0
	.rept	\count
	.cfi_def_cfa_offset 8
	endbr64
	push	$.Loffset
	.cfi_def_cfa_offset 16
	jmp	.Lcall_wrapper
	.balign	\size
	.set	.Loffset, .Loffset + \stride
	.endr

.Lcall_wrapper:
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
	lea	\table(%rip), %r11
	add	8(%rbp), %r11
	mov	8(%r11), %r8
	mov	16(%rbp), %r9
	call	*(%r11)
	.irp	number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	movaps	16 * \number(%rsp), %xmm\number
	.endr
	lea	-9 * 8(%rbp), %rsp
	lea	\table(%rip), %r11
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
	end_function \name
	.endm

	.macro	versioned_label name, version, at
	.globl	entry.\name\().\version
	.type	entry.\name\().\version, @function
	.symver	entry.\name\().\version, \name\at\version
entry.\name\().\version:
	.endm

	.macro	exported_entry name, at, older, newer
	.p2align 4
	versioned_label \name, \older, "\at"
	.ifnb	\newer
	versioned_label \name, \newer, "\at"
	.endif
	endbr64
	mov	hidden_\name(%rip), %r11
	test	%r11, %r11
	jz	1f
	jmp	*%r11
1:	lea	hidden_\name(%rip), %r11
	lea	versions_of_\name(%rip), %r10
	jmp	find_first_route
	.size	entry.\name\().\older, . - entry.\name\().\older
	.endm

/* The call's arguments may be of any kind. */
	.macro	first_call callee
	function find_first_route
	save	rax, rdi, rsi, rdx, rcx, r8, r9
	mov	%r11, %rdi
	mov	%r10, %rsi
	call	\callee
	mov	%rax, %r11
	restore	r9, r8, rcx, rdx, rsi, rdi, rax
	jmp	*%r11
	end_function find_first_route
	.endm

	.macro	answering_entry name, answer, definition
	function \name
	endbr64
	mov	(%rsp), %rdx
	save	rdi, rsi, rdx
	call	\answer
	restore	rdx, rsi, rdi
	test	%rax, %rax
	jnz	1f
	jmp	*\definition + 8(%rip)
1:	ret
	end_function \name
	.endm
