// Decides which C++ functions take their caller's weight, and which calls hand it on.
#pragma once

#include "instrumenter/pass/plan/context.h"
#include "instrumenter/pass/plan/plan.h"

#include <clang/AST/StmtCXX.h>

namespace parlance {

bool handsWeights(const Expansion &expansion);

class HandingPlanner : PlannerInputs {
public:
  explicit HandingPlanner(const PlannerInputs &inputs) : PlannerInputs(inputs) {}

  // `hasCallSite` if a probe stands in front of it.
  void addCall(const Invocation &call, bool hasCallSite);
  void addRange(const clang::CXXForRangeStmt *loop, Span whole);
  // After the planners of calls and checks.
  void finish(Plan &plan);

private:
  void addCallee(const Invocation &call, unsigned scope);
  void addCallees(const clang::Stmt *code, unsigned scope);
  Handing handingOfFunction();
  unsigned placeOfInlineAttribute();

  std::set<std::pair<unsigned, unsigned>> callees;
  std::set<Span> handingCalls;
  std::map<Span, unsigned> handingLoops;
};

} // namespace parlance
