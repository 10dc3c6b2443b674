// Finds the calls that can go to a clone, and of those the ones to hoist: those whose counts a loop
// of the caller can keep, because the callee stays in the same arrays from one call to the next. It
// also decides which clones the function itself can have.
#pragma once

#include "instrumenter/pass/analysis/dataflow/identity.h"
#include "instrumenter/pass/planners/array_planner.h"

namespace parlance {

// One instantiation's plan, with the facts that mean nothing outside its tree.
struct PlannedFunction {
  Plan plan;
  // If it has an accumulating clone: what its arrays depend on, and its accesses outside loops.
  std::vector<Identity> arrays;
  std::map<ProbeKey, const clang::Expr *> straightAccesses;
};

class ClonePlanner : PlannerInputs {
public:
  ClonePlanner(const PlannerInputs &inputs, ArrayPlanner &declared)
      : PlannerInputs(inputs), declared(declared) {}

  // Before the walk, which may still rule an accumulating clone out.
  void considerClone();
  void ruleOutAccumulating();
  void noteAccess(ProbeKey key, const clang::Expr *lvalue);
  // Returns the input that points straight into the array to which `source` leads.
  int noteAddress(const clang::Expr *source);

  // The callee's definition, if the call is worth planning it for.
  const clang::FunctionDecl *candidate(const Invocation &call);
  // Returns whether the call is hoisted, in the original or in the clone.
  bool add(const Invocation &call, const PlannedFunction &callee);
  void finish(PlannedFunction &planned);

private:
  bool accumulates() const { return clonePlan && clonePlan->canAccumulate; }
  void hoist(const Invocation &call, const PlannedFunction &callee, RedirectedCall &hoisted);
  void addCloneArray(const Identity &identity);
  std::vector<const Identity *> bindInputs(const Invocation &call, const PlannedFunction &callee,
                                           RedirectedCall &hoisted);
  void place(const Invocation &call, llvm::ArrayRef<const Identity *> arrays,
             RedirectedCall &hoisted);

  ArrayPlanner &declared;
  std::map<Span, RedirectedCall> redirectedCalls;
  std::optional<ClonePlan> clonePlan;
  std::vector<Identity> cloneArrays;
  std::map<ProbeKey, const clang::Expr *> straightAccesses;
};

} // namespace parlance
