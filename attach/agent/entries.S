/* The ways in from a check and from a probe. */
#include "maprt/arch/assembly.inc"

	.section agent_stub, "ax", %progbits
	check_entries stub_check_preserving, stub_check_portable, stub_check

	.section agent_code, "ax", %progbits
	probe_entries agent_request_preserving, agent_request_portable, agent_request, agent_request
