// Follows loops, and decides which of them can hold counters.
#include "instrumenter/pass/plan/walker.h"

using namespace clang;

namespace parlance {
namespace {

bool holdsForeignCase(const Stmt *node) {
  return isa<SwitchCase>(node) ||
         (!isa<SwitchStmt>(node) && llvm::any_of(evaluatedChildren(node), holdsForeignCase));
}

// Locals declared in front of such a loop would not be initialised.
bool isEnteredSideways(const Stmt *loop, const Stmt *function, const Spelling &spelling) {
  if (holdsForeignCase(loop)) return true;
  if (!anyNode(loop, [](const Stmt *node) { return isa<LabelStmt>(node); })) return false;
  Span inside = spelling.statement(loop);
  return anyNode(function, [&](const Stmt *node) {
    const auto *jump = dyn_cast<GotoStmt>(node);
    const auto *address = dyn_cast<AddrLabelExpr>(node);
    const LabelDecl *label = jump ? jump->getLabel() : address ? address->getLabel() : nullptr;
    return label && inside.holds(spelling.offset(label->getStmt()->getBeginLoc())) &&
           (address || !inside.holds(spelling.offset(node->getBeginLoc())));
  });
}

const char *keywordOf(const Stmt *loop) {
  return isa<WhileStmt>(loop) ? "while" : isa<DoStmt>(loop) ? "do" : "for";
}

// Compilers turn a loop that only copies or fills into `memcpy` or `memset`.
bool mayBecomeCall(const Stmt *loop, const Spelling &spelling) {
  if (!isa<ForStmt, WhileStmt>(loop) || isShort(loop, spelling)) return false;
  const auto *store = dyn_cast<BinaryOperator>(bodyOf(loop)->IgnoreContainers());
  if (!store || store->getOpcode() != BO_Assign) return false;
  const Expr *value = store->getRHS()->IgnoreParenImpCasts();
  return Place::of(store->getLHS()) &&
         (isa<IntegerLiteral, FloatingLiteral>(value) || (value->isGLValue() && Place::of(value)));
}

} // namespace

// `holder` is the loop with its attributes, or the directive that it belongs to.
Walker::Loop Walker::describeLoop(const Stmt *node, const Stmt *holder, Span whole) {
  const Effects &changes = effects.ofIterations(node);
  bool holdsCounters = !changes.escapes && !whole.empty() && !at.forbidsProbes &&
                       !isEnteredSideways(node, body, spelling);
  if (holdsCounters) plan.countingLoops[whole.begin].whole = whole;
  bool joins = !isa<OMPExecutableDirective>(holder) || isa<OMPSimdDirective>(holder);
  // Counts held around a long loop would be lost to a crash, and stale in a live view.
  if (loops.size() > at.firstLoop && effects.sweepsOf(node)) {
    const Stmt *outer = loops.back().statement;
    bool outermost = loops.size() == at.firstLoop + 1;
    joins &= !effects.ofIterations(outer).callsLoops &&
             !(outermost && !isShort(node, spelling) && (changes.loops || !isCounted(outer)));
  }
  return {
      node,  node,          spelling.offset(node->getBeginLoc()), holdsCounters ? whole.begin : 0,
      joins, !changes.loops};
}

void Walker::walkLoopBody(const Stmt *loop, bool countIterations) {
  const Stmt *loopBody = bodyOf(loop);
  beginBlock(spelling.offset(loopBody->getBeginLoc()));
  loops.back().leadBlock = at.block;
  if (countIterations) addCount(Probe::Iterations, spelling.statement(loopBody));
  if (const auto *range = dyn_cast<CXXForRangeStmt>(loop)) addRangeReads(range);
  noteUnused(loopBody);
  walk(loopBody);
}

void Walker::walkLoop(const Stmt *node, const Stmt *holder) {
  Span whole = spelling.statement(holder);
  const auto *counted = dyn_cast<ForStmt>(node);
  const auto *range = dyn_cast<CXXForRangeStmt>(node);
  Context outer = at;
  at.underCallSite = false;
  addScope(SCOPE_LOOP, keywordOf(node), spelling.offset(node->getBeginLoc()), whole);
  walk(counted ? counted->getInit() : range ? range->getInit() : nullptr);
  if (range) walk(range->getRangeInit());

  loops.push_back(describeLoop(node, holder, whole));
  addCount(Probe::Entries, whole);
  // Time in library code that has no call-site probe of its own would go to the latest call.
  bool followsCall =
      loops.size() == at.firstLoop + 1 || effects.ofIterations(loops.end()[-2].own).probed;
  if (followsCall &&
      (effects.ofIterations(node).callsMathematics ||
       anyNode(node, [&](const Stmt *part) { return mayBecomeCall(part, spelling); })))
    addCallSite(whole, CallSite::Statement, nullptr);
  const Expr *condition = counted ? counted->getCond() : nullptr;
  if (const auto *tested = dyn_cast<WhileStmt>(node)) condition = tested->getCond();
  if (const auto *tested = dyn_cast<DoStmt>(node)) condition = tested->getCond();
  walkLoopBody(node, true);
  loops.back().leadBlock = 0;
  for (const Expr *part : {condition, counted ? counted->getInc() : nullptr}) {
    if (part) beginBlock(spelling.offset(part->getBeginLoc()));
    walk(part);
  }
  loops.pop_back();
  at = outer;
  beginBlock(effects.of(node).jumps || mayBeCutOff(node) ? whole.end + 1 : at.block);
}

} // namespace parlance
