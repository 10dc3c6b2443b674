// Finds the ways out of loops and frames, where counts are flushed and sentences end.
#include "instrumenter/pass/plan/walker.h"
#include "instrumenter/pass/source/dialect.h"

#include <llvm/Support/SaveAndRestore.h>

using namespace clang;
using llvm::SaveAndRestore;

namespace parlance {

// Counters must be flushed before a statement leaves their loop, for `target` or for good.
void Walker::walkExit(const Stmt *exit, const Stmt *target) {
  Span statement = spelling.statement(exit);
  for (const Loop &loop : llvm::drop_begin(loops, at.firstLoop)) {
    auto countingLoop = plan.countingLoops.find(loop.countingLoop);
    if (countingLoop != plan.countingLoops.end() && !statement.empty() &&
        !(target && countingLoop->second.whole.holds(spelling.offset(target->getBeginLoc()))))
      countingLoop->second.exits.insert(statement);
  }
  {
    SaveAndRestore outside(at.firstLoop, loops.size());
    size_t before = plan.callSites.size();
    if (isa<Expr>(exit))
      walkFull(exit);
    else
      walkChildren(exit);
    if (const auto *result = dyn_cast<ReturnStmt>(exit))
      noteReturn(result, plan.callSites.size() > before);
  }
  beginBlock(spelling.offset(exit->getEndLoc()) + 1);
}

// A call that may recur without end has to stay a tail call, so nothing can follow it.
bool Walker::endsInRiskyCall(const Stmt *node) {
  if (!node) return false;
  if (const auto *block = dyn_cast<CompoundStmt>(node)) return endsInRiskyCall(block->body_back());
  if (const auto *branch = dyn_cast<IfStmt>(node))
    return endsInRiskyCall(branch->getThen()) || endsInRiskyCall(branch->getElse());
  if (isa<SwitchStmt, SwitchCase, LabelStmt>(node))
    return anyNode(node,
                   [&](const Stmt *part) { return isa<CallExpr>(part) && endsInRiskyCall(part); });
  const auto *expression = dyn_cast<Expr>(node);
  if (!expression) return false;
  expression = bare(expression);
  if (const auto *choice = dyn_cast<ConditionalOperator>(expression))
    return endsInRiskyCall(choice->getTrueExpr()) || endsInRiskyCall(choice->getFalseExpr());
  // Compilers also turn `n + f(n - 1)` into a loop.
  if (const auto *binary = dyn_cast<BinaryOperator>(expression))
    return !binary->isAssignmentOp() &&
           (endsInRiskyCall(binary->getRHS()) || endsInRiskyCall(binary->getLHS()));
  std::optional<Invocation> call = Invocation::of(expression);
  return call && !call->isLibrary() && effects.ofCallee(*call).recurs;
}

void Walker::noteReturn(const ReturnStmt *node, bool hasCallSite) {
  const Expr *value = node->getRetValue();
  Span statement = spelling.statement(node);
  Frame::Return leave{Frame::Return::Before, value ? spelling.span(value) : Span{}};
  if (hasCallSite) {
    bool risky = endsInRiskyCall(value);
    hasRiskyTailCall |= risky;
    QualType type = function->getReturnType();
    bool plain =
        type->isScalarType() || type->isVoidType() || !spelling.context.getLangOpts().CPlusPlus;
    // The value waits in a variable of its own type, which must convert as the expression did.
    const Expr *written = value->IgnoreUnlessSpelledInSource();
    bool converts = written->getType()->isScalarType() || written->getType()->isVoidType() ||
                    !spelling.context.getLangOpts().CPlusPlus;
    long standard = cxxStandard(spelling.expansion);
    if (risky || (standard && standard < 201103) || !plain || !converts || leave.value.empty() ||
        isa<InitListExpr>(written))
      return;
    leave.kind =
        value->getType()->isVoidType() ? Frame::Return::AfterVoid : Frame::Return::AfterValue;
  }
  if (!statement.empty()) plan.frames[at.frame].returns[statement] = leave;
}

} // namespace parlance
