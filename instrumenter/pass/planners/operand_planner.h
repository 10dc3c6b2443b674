// Probes the arrays that are given to other code: to a library call whose reads and writes are
// modelled, or to code that may touch them unseen.
#pragma once

#include "instrumenter/pass/analysis/calls/transfers.h"
#include "instrumenter/pass/planners/probe_placer.h"

namespace parlance {

class OperandPlanner : PlannerInputs {
public:
  // It adds what it probes to `seen` (see unprobed.h).
  OperandPlanner(const PlannerInputs &inputs, ProbePlacer &probes, NodeSet &seen)
      : PlannerInputs(inputs), probes(probes), seen(seen) {}

  void addCall(const Invocation &call);
  void addAtomic(const clang::AtomicExpr *atomic);
  // A library finds a pointer that is stored in its record or its variable.
  void addStore(const clang::BinaryOperator *assignment);
  // The `part`th operand of `user`.
  void handOver(const clang::Expr *user, int part, const clang::Expr *operand, std::string to);
  // A container that starts with values, rather than zeroes, has had them written. `after` is where
  // a statement can name it.
  void addConstruction(const clang::Expr *construction, const std::string &name, unsigned after);

private:
  void add(const clang::Expr *call, int part, const Transfer &transfer, std::string callee = "");
  void addHandOvers(const Invocation &call);

  ProbePlacer &probes;
  NodeSet &seen;
};

} // namespace parlance
