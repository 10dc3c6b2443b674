/* The ways in from a check. */
#include "maprt/arch/assembly.inc"

	check_entries check_preserving, check_portable, check_serve
