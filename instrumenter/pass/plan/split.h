// Splits a combined `parallel for` into `parallel` and `for`, which gives each thread a place for
// its counters.
#pragma once

#include "instrumenter/pass/plan/plan.h"
#include "instrumenter/pass/source/spelling.h"

#include <clang/AST/StmtOpenMP.h>

namespace parlance {

// Empty where a clause is not known to mean the same afterwards.
std::optional<Split> splitParallelLoop(const clang::OMPLoopDirective *directive,
                                       const Spelling &spelling);

} // namespace parlance
