/* The names under which the loader finds the stand-ins, and the way from each to its route.
 *
 * A stand-in has the versions of the library's function, and none of them is the default. So the
 * loader gives it only the references that ask for that very function: not those to a library's
 * own function or variable of the same name, not those to an older version that differs, and
 * neither a weak reference nor `dlsym` where this glibc lacks the function. */
#include "maprt/arch/assembly.inc"

	.macro	each_export name, at, older, newer
	exported_entry \name, "\at", \older, \newer
	.endm

	.cfi_startproc
#include PROCESSOR_FILE(versions.inc)
	.cfi_endproc

	first_call interpose_first_route
	answering_entry stand_in_dlsym, answer_dlsym, hidden_dlsym
