// Walks one function, and has the planners make its plan.
#pragma once

#include "instrumenter/pass/analysis/arrays/place.h"
#include "instrumenter/pass/analysis/exactness/escapes.h"
#include "instrumenter/pass/planners/clone_planner.h"

namespace parlance {

// What the walks of one unit have in common.
struct UnitAnalyses {
  const Spelling &spelling;
  EffectsAnalysis &effects;
  const EscapeAnalysis &escapes;
  NodeSet &seen; // see unprobed.h
  bool allowsRedirections;
  // After a parse error, a template may have instantiations that call other functions.
  bool seesAllInstantiations;
  // A caller builds on the plan of its callee's definition.
  std::function<const PlannedFunction &(const clang::FunctionDecl *)> planOf;
};

// `function` is a definition.
PlannedFunction planFunction(const clang::FunctionDecl *function, const UnitAnalyses &unit);
// For an expression outside any function, which initialises what `path` leads to.
Plan planInitializer(const Path &path, const clang::Expr *initializer, const UnitAnalyses &unit);

} // namespace parlance
