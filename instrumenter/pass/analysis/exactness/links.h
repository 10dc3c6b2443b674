// Lists what ties a unit to other code: the functions that it defines and calls, and the data that
// it shares. Only the whole program shows which of that code has probes.
#pragma once

#include "instrumenter/pass/plan/plan_cache.h"
#include "instrumenter/pass/plan/unit_planner.h"

namespace parlance {

// `owners` are the functions and initialisers that get probes, and `leftAlone` the other functions.
std::set<Link> findLinks(llvm::ArrayRef<const clang::ValueDecl *> owners,
                         llvm::ArrayRef<const clang::FunctionDecl *> leftAlone,
                         const PlanCache &cache);

} // namespace parlance
