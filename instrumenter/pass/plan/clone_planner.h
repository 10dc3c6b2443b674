// Finds the calls to hoist: those whose counts a loop of the caller can keep, because the callee
// stays in the same arrays from one call to the next. It also decides whether the function can have
// a clone, for its own callers to hoist.
#pragma once

#include "instrumenter/pass/analysis/dataflow/identity.h"
#include "instrumenter/pass/plan/array_planner.h"

namespace parlance {

// One instantiation's plan, with the facts that mean nothing outside its tree.
struct PlannedFunction {
  Plan plan;
  // If it has a clone: what its arrays depend on, and its accesses outside loops.
  std::vector<Identity> arrays;
  std::map<ProbeKey, const clang::Expr *> straightAccesses;
};

class ClonePlanner : PlannerInputs {
public:
  ClonePlanner(const PlannerInputs &inputs, ArrayPlanner &declared)
      : PlannerInputs(inputs), declared(declared) {}

  // Before the walk, which may still rule the clone out.
  void considerClone();
  void ruleOutClone() { clonePlan.reset(); }
  void noteAccess(ProbeKey key, const clang::Expr *lvalue);
  // Returns the input that points straight into the array to which `source` leads.
  int noteAddress(const clang::Expr *source);

  // The callee's definition, if the call is worth planning it for.
  const clang::FunctionDecl *candidate(const Invocation &call);
  // Returns whether the call is hoisted, in the original or in the clone.
  bool hoist(const Invocation &call, const PlannedFunction &callee);
  void finish(PlannedFunction &planned);

private:
  void addCloneArray(const Identity &identity);
  std::vector<const Identity *> bindInputs(const Invocation &call, const PlannedFunction &callee,
                                           HoistedCall &hoisted);
  void place(const Invocation &call, llvm::ArrayRef<const Identity *> arrays, HoistedCall &hoisted);

  ArrayPlanner &declared;
  std::map<Span, HoistedCall> hoistedCalls;
  std::optional<ClonePlan> clonePlan;
  std::vector<Identity> cloneArrays;
  std::map<ProbeKey, const clang::Expr *> straightAccesses;
};

} // namespace parlance
