// Keeps a function that is called in one place inlined there.
//
// Compilers inline a static function that has one call, whatever its size. The copies of its caller
// make that several calls.
#pragma once

#include "instrumenter/pass/plan/plan.h"
#include "instrumenter/pass/source/spelling.h"

namespace parlance {

// For a function that the unit names once, in a call.
void planInlining(ClonePlan &clonePlan, const clang::FunctionDecl *function,
                  const Spelling &spelling, bool usesLto);

} // namespace parlance
