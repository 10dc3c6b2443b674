// Describes each such place by its text alone.
#include "instrumenter/pass/planners/copies/check_planner.h"

#include "instrumenter/pass/planners/copies/repetition.h"

#include <clang/AST/StmtCXX.h>

using namespace clang;

namespace parlance {
namespace {

// The first part that runs more than once.
const Stmt *firstRepeated(const Stmt *loop) {
  if (const auto *tested = dyn_cast<WhileStmt>(loop))
    return tested->getConditionVariable() ? tested->getConditionVariableDeclStmt()
                                          : static_cast<const Stmt *>(tested->getCond());
  const auto *counted = dyn_cast<ForStmt>(loop);
  return !counted ? nullptr : counted->getCond() ? counted->getCond() : counted->getInc();
}

} // namespace

void CheckPlanner::addFrame(const Stmt *frameBody) {
  Frame &frame = frames[at.frame];
  static_cast<Body &>(frame) = describeBody(frameBody, at.scope, spelling);
  frame.takesLocals = at.allowsCallSites && !at.forbidsProbes;
  if (frames.size() == 1) frame.canRepeat &= canRepeatFunction(function);
}

void CheckPlanner::addLoop(const Loop &loop, Span whole, bool hasHeader) {
  LoopBody found{describeBody(bodyOf(loop.own), at.scope, spelling), whole};
  if (found.span.empty() || whole.empty()) return;
  found.canRepeat &= !loop.isEnteredSideways;
  found.repeated = {found.span.begin, hasHeader ? whole.end : found.span.end};
  if (const Stmt *first = hasHeader ? firstRepeated(loop.own) : nullptr)
    if (unsigned begin = spelling.offset(first->getBeginLoc())) found.repeated.begin = begin;
  found.frame = at.frame;
  found.takesCheck = !at.forbidsProbes && !at.vectorOnly;
  found.isBounded = hasHeader && isBoundedLoop(loop.own, spelling);
  found.runsToItsBound = isCounted(loop.own) && !effects.ofIterations(loop.own).jumps;
  found.hasMaskedStores =
      spelling.expansion.predefines(spelling.expansion.processor().maskedStores);
  found.canRepeatWhole = found.canRepeat && !at.forbidsProbes && (!at.vectorOnly || !hasHeader) &&
                         describeBody(loop.statement, at.scope, spelling).canRepeat;
  // A construct's labels cannot be declared outside it.
  found.canRepeatWhole &= hasHeader || found.labels.empty();
  loops[at.scope] = found;
}

void CheckPlanner::addJump(const Stmt *jump, const LabelStmt *target) {
  Span statement = spelling.statement(target->getSubStmt());
  // Any computed goto may lead to a label whose address is taken.
  bool goesBack = !isa<GotoStmt>(jump) || statement.begin <= spelling.offset(jump->getBeginLoc());
  if (goesBack && !statement.empty() && !at.forbidsProbes && !at.vectorOnly)
    jumpTargets[statement.begin] = {statement, at.frame, isa<DeclStmt>(target->getSubStmt())};
}

void CheckPlanner::addTableOfLabels(const Expr *initializer) {
  anyNode(initializer, [&](const Stmt *node) {
    if (const auto *label = dyn_cast<AddrLabelExpr>(node))
      addJump(label, label->getLabel()->getStmt());
    return false;
  });
}

void CheckPlanner::finish(Plan &plan) {
  for (const auto &[start, frame] : frames) {
    static_cast<Body &>(plan.frames[start]) = frame;
    plan.frames[start].takesLocals = frame.takesLocals;
  }
  plan.loops = std::move(loops);
  plan.jumpTargets = std::move(jumpTargets);
  if (!function || !isInterpreter(body)) return;
  plan.isInterpreter = true;
  plan.loops.clear();
  plan.jumpTargets.clear();
}

} // namespace parlance
