// Finds the accesses that no probe counts. It goes through all that runs, and takes every access
// for uncounted unless the planner has seen it, so a form that the planner does not know costs an
// array its exactness and never gives it a wrong count.
#pragma once

#include "instrumenter/pass/plan/plan_cache.h"
#include "instrumenter/pass/plan/unit_planner.h"

namespace parlance {

// Adds to the unit's `uncounted` and `arrayFlags`.
void findUnprobed(const clang::ValueDecl *owner, const PlanCache &cache, UnitPlan &unit);

} // namespace parlance
