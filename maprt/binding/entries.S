/* From a rewritten reference, or a redirected call, to its wrapper. */
#include "maprt/arch/assembly.inc"
#include "maprt/binding/binding.h"
#include "maprt/binding/direct_calls.h"

	binding_entries binding_entries, MAX_BINDINGS, BINDING_ENTRY_SIZE, \
		bindings, BINDING_SIZE, binding_called
	direct_call_entries direct_call_entries, MAX_WRAPPED_FUNCTIONS, DIRECT_CALL_ENTRY_SIZE, \
		wrapped_functions, WRAPPED_FUNCTION_SIZE
