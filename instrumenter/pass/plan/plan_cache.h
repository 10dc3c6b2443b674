// Plans each function once, so that a caller can build on what is known of its callee.
#pragma once

#include "instrumenter/pass/analysis/dataflow/identity.h"
#include "instrumenter/pass/analysis/exactness/escapes.h"
#include "instrumenter/pass/plan/plan.h"
#include "instrumenter/pass/source/spelling.h"

#include <functional>

namespace parlance {

// One instantiation's plan, with the facts that mean nothing outside its tree.
struct PlannedFunction {
  Plan plan;
  // If it has a clone: what its arrays depend on, and its accesses outside loops.
  std::vector<Identity> arrays;
  std::map<ProbeKey, const clang::Expr *> straightAccesses;
};

class PlanCache {
public:
  // Gives the plan of a function that is to be left alone.
  using Objection = std::function<std::optional<Plan>(const clang::FunctionDecl *)>;

  PlanCache(const Spelling &spelling, EffectsAnalysis &effects, const EscapeAnalysis &escapes,
            Objection objection);

  // `function` is a definition.
  const PlannedFunction &of(const clang::FunctionDecl *function);

  const Spelling &spelling;
  EffectsAnalysis &effects;
  const EscapeAnalysis &escapes;
  const bool allowsClones;
  // The lvalues, operands, calls and initialisers that have a probe, or a site that says they lack
  // one.
  NodeSet seen;

private:
  Objection objection;
  std::unordered_map<const clang::FunctionDecl *, PlannedFunction> known;
};

} // namespace parlance
