/* What the runtime needs of a processor's assembly language. A `.S` file of another folder holds no
 * instruction: it calls these macros with the names of its own symbols. The processor's
 * `entries.inc` defines them.
 *
 * probe_entries PRESERVING, PORTABLE, TOUCH, OTHERS
 *   A request's two ways in of format/probes.h. They go on to TOUCH or OTHERS, with a `struct pushed`.
 * check_entries PRESERVING, PORTABLE, FUNCTION
 *   The same for a check. FUNCTION gets the two arguments, and the three words of the `struct frame`.
 * saving_entry NAME, FUNCTION
 *   Calls FUNCTION for CALL_PUSHING, and saves all the registers that the request path may use.
 * numbered_entries NAME, COUNT, SIZE, FUNCTION
 *   Each goes on to FUNCTION, with its own number as the second argument.
 * binding_entries NAME, COUNT, SIZE, TABLE, STRIDE, CALLED
 *   Two for each `struct binding` in TABLE. One puts its address into the thread-local CALLED and
 *   goes on to its wrapper; the other goes to the loader's resolver.
 * direct_call_entries NAME, COUNT, SIZE, TABLE, STRIDE
 *   Each calls the wrapper of its `struct wrapped_function` in TABLE, and keeps all registers.
 * exported_entry NAME, AT, OLDER, NEWER
 *   The symbols NAME@OLDER and NAME@NEWER. They jump to the route in `hidden_NAME`, if it has one.
 * first_call FUNCTION
 *   Where they go otherwise. FUNCTION gets that definition and `versions_of_NAME`, and gives a route.
 * answering_entry NAME, ANSWER, DEFINITION
 *   Gives ANSWER two arguments and the return address. On null, jumps to DEFINITION's address.
 *
 * The processor's `versions.inc` lists the stand-ins through `export` and `export_default`. */
#include "maprt/arch/choice.h"

#include PROCESSOR_FILE(entries.inc)

	.macro	export versions, names:vararg
	.irp	name, \names
	each_export \name, "@", \versions
	.endr
	.endm

	.macro	export_default versions, names:vararg
	.irp	name, \names
	each_export \name, "@@", \versions
	.endr
	.endm

	.section .note.GNU-stack, "", %progbits
	.text
