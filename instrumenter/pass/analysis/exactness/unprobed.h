// Finds the accesses that no probe counts. It goes through all that runs, and takes every access
// for uncounted unless the planner has seen it, so a form that the planner does not know costs an
// array its exactness and never gives it a wrong count.
#pragma once

#include "instrumenter/pass/source/spelling.h"
#include "instrumenter/pass/source/traversal.h"
#include "instrumenter/tables/entries.h"

namespace parlance {

// `seen` are the lvalues, operands, calls and initialisers that have a probe, or a site that says
// they lack one.
void findUnprobed(const clang::ValueDecl *owner, const NodeSet &seen, const Spelling &spelling,
                  Exactness &unit);

} // namespace parlance
