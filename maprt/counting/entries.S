/* The ways in from a probe, and from the quick path to the full one. */
#include "maprt/arch/assembly.inc"

	probe_entries request_preserving, request_serve, quick_touch, quick_tallies
	saving_entry request_finish_preserving, request_finish
