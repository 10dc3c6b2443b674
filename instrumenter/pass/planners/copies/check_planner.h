// Notes the places where a check could go: frames, loops' bodies, and labels that make loops. Which
// of them get one is decided once all instantiations are known (see emit/checks.h).
#pragma once

#include "instrumenter/pass/plan/context.h"
#include "instrumenter/pass/plan/plan.h"

namespace parlance {

class CheckPlanner : PlannerInputs {
public:
  explicit CheckPlanner(const PlannerInputs &inputs) : PlannerInputs(inputs) {}

  void addFrame(const clang::Stmt *frameBody);
  // `hasHeader` if probes may go into its condition and its step.
  void addLoop(const Loop &loop, Span whole, bool hasHeader);
  void addJump(const clang::Stmt *jump, const clang::LabelStmt *target);
  // The initialiser of a static local, which is not walked.
  void addTableOfLabels(const clang::Expr *initializer);
  // After the call planner, whose frames it completes.
  void finish(Plan &plan);

private:
  std::map<unsigned, Frame> frames;
  std::map<unsigned, LoopBody> loops;
  std::map<unsigned, JumpTarget> jumpTargets;
};

} // namespace parlance
