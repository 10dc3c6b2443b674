// Recognises calls that suballocate from a pool, so that each suballocation can be an array of its
// own.
#pragma once

#include "instrumenter/pass/analysis/calls/library.h"
#include "instrumenter/pass/source/spelling.h"

namespace parlance {

// Code for the size in bytes of what the call returns. Empty unless it may be such a call.
std::string sizeOfSuballocation(const Invocation &call, const Spelling &spelling);

} // namespace parlance
