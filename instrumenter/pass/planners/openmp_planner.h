// Knows OpenMP's directives, each of which has its own rules for where code may be added, and tells
// the walker how to go through one.
#pragma once

#include "instrumenter/pass/plan/context.h"
#include "instrumenter/pass/plan/plan.h"

#include <clang/AST/StmtOpenMP.h>

namespace parlance {

struct Construct {
  enum Form {
    Standalone,
    Opaque,       // nothing may go inside, so each access there costs its arrays their exactness
    Atomic,       // its probes go in front of it
    Block,        // runs in the frame around it
    Outlined,     // each of its `parts` is a frame
    CountingLoop, // its `parts` are a nest of loops, and counters may go around the directive
    SplitLoop,    // the same, in the frame of a `parallel` that is split off
    BareLoop,     // a nest that has no place for counters
    OutlinedLoop, // the same, and its body is a frame
  };
  Form form;
  std::string name;
  unsigned traits; // of the probe that counts its entries
  bool isCheap;    // so that it is no active sentence, and the loop around it may count it
  std::vector<const clang::Stmt *> parts;
  std::vector<const clang::VarDecl *> privateVariables;
  // A reduction over `p[:n]` works on copies that have no name, and OpenMP then adds them to `p`.
  std::vector<const clang::Expr *> reducedPointers;
};

class OpenMPPlanner : PlannerInputs {
public:
  explicit OpenMPPlanner(const PlannerInputs &inputs) : PlannerInputs(inputs) {}

  Construct add(const clang::OMPExecutableDirective *node);
  void finish(Plan &plan) { plan.splits = std::move(splits); }

private:
  Construct::Form formOf(const clang::OMPExecutableDirective *node);
  bool trySplit(const clang::OMPLoopDirective *node);

  std::map<Span, Split> splits;
};

} // namespace parlance
