/* For each stand-in NAME, `versions_of_NAME`: its versions with a space between, and then its name.
 */
#include "maprt/arch/assembly.inc"

	.macro	each_export name, at, older, newer
	.globl	versions_of_\name
	.hidden	versions_of_\name
versions_of_\name:
	.asciz	"\older \newer"
	.asciz	"\name"
	.endm

	.section .rodata
#include PROCESSOR_FILE(versions.inc)
