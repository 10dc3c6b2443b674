// Lists what ties a unit to other code: the functions that it defines and calls, and the data that
// it shares. Only the whole program shows which of that code has probes.
#pragma once

#include "instrumenter/pass/source/spelling.h"
#include "instrumenter/pass/source/traversal.h"
#include "instrumenter/tables/entries.h"

namespace parlance {

// `owners` are the functions and initialisers that get probes, and `leftAlone` the other functions.
// `seen` is as in unprobed.h.
std::set<Link> findLinks(llvm::ArrayRef<const clang::ValueDecl *> owners,
                         llvm::ArrayRef<const clang::FunctionDecl *> leftAlone, const NodeSet &seen,
                         const Spelling &spelling);

} // namespace parlance
