// Follows control flow: splits a function into blocks that run equally often, and decides which
// loops can hold counters.
#include "instrumenter/pass/survey.h"

#include "instrumenter/pass/dialect.h"
#include "instrumenter/pass/place.h"
#include "instrumenter/pass/twin.h"

#include <clang/AST/Attr.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;
using llvm::SaveAndRestore;

namespace parlance {
namespace {

bool anyNode(const Stmt *node, llvm::function_ref<bool(const Stmt *)> test) {
  return test(node) ||
         llvm::any_of(evaluatedChildren(node), [&](const Stmt *c) { return anyNode(c, test); });
}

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

bool isBroken(const Stmt *node) {
  const auto *expression = dyn_cast<Expr>(node);
  const auto *declarations = dyn_cast<DeclStmt>(node);
  return (expression && expression->containsErrors()) ||
         (declarations &&
          llvm::any_of(declarations->decls(), [](const Decl *d) { return d->isInvalidDecl(); }));
}

} // namespace

Survey::Survey(const FunctionDecl *function, const Stmt *body, Surveys &surveys)
    : function(function), body(body), surveys(surveys), spelling(surveys.spelling),
      effects(surveys.effects), locals(body), flows(spelling, locals) {}

Surveyed Survey::ofFunction() {
  Span whole{spelling.offset(function->getLocation()), spelling.span(body).end};
  addScope(SCOPE_FUNCTION, shortName(function), whole.begin, whole);
  const Stmt *block = body;
  if (const auto *coroutine = dyn_cast<CoroutineBodyStmt>(body)) block = coroutine->getBody();
  if (const auto *guarded = dyn_cast<CXXTryStmt>(block)) block = guarded->getTryBlock();
  if (anyNode(block, isBroken) || spelling.span(block).empty()) {
    outline.reason = "it uses a declaration that Clang cannot parse";
    return {outline};
  }
  if (surveys.hasTwins && !effects.of(body).escapes && effects.sweepsOf(body) <= 1)
    outline.twin = twinOf(function, spelling);
  if (outline.twin)
    outline.twin->keepsPointers =
        effects.of(body).storesPointers ||
        !(function->getReturnType()->isVoidType() || function->getReturnType()->isArithmeticType());
  // A coroutine's depth is stale once it resumes, and C++11 allows a constexpr function no local.
  canMark = !isa<CoroutineBodyStmt>(body) &&
            !(function->isConstexpr() && cxxStandard(spelling.expansion) < 201402);
  const auto *constructor = dyn_cast<CXXConstructorDecl>(function);
  if (constructor && !function->isConstexpr())
    for (const CXXCtorInitializer *member : constructor->inits())
      if (member->isWritten())
        walkInitializer(
            Path{nullptr, member->getMember() ? "." + member->getMember()->getNameAsString() : ""},
            member->getInit());
  walkFrame(block, [&] {
    for (const ParmVarDecl *parameter : function->parameters())
      noteLocalArrays(parameter, spelling.span(block).begin + 1);
    if (constructor && !function->isConstexpr())
      for (const CXXCtorInitializer *member : constructor->inits())
        if (member->isWritten() && member->getMember())
          addConstruction(bare(member->getInit()),
                          "this->" + member->getMember()->getNameAsString(),
                          spelling.span(block).begin + 1);
    walk(block);
  });
  bool tailCall = function->getReturnType()->isVoidType() && endsInRiskyCall(block);
  hasRiskyTailCall |= tailCall;
  outline.frames[spelling.span(block).begin].leavesAtEnd = !tailCall;
  settleAnnouncements();
  return {std::move(outline), std::move(twinArrays), std::move(straightAccesses)};
}

void Survey::addScope(table_scope_kind kind, std::string name, unsigned start, Span whole) {
  outline.scopes[start] = {kind, std::move(name), at.scope, start, whole};
  at.scope = start;
}

void Survey::beginBlock(unsigned offset) {
  at.block = offset;
  recent.clear();
}

void Survey::walkFrame(const Stmt *frameBody, llvm::function_ref<void()> walkBody) {
  SaveAndRestore outer(at);
  Span span = spelling.statement(frameBody);
  at.sealed |= span.empty();
  at.frame = span.begin;
  at.firstLoop = loops.size();
  at.stackArrays = 0;
  at.underMark = false;
  outline.frames[at.frame].body = span;
  beginBlock(span.begin);
  walkBody();
  recent.clear();
}

void Survey::noteUnused(const Stmt *statement) {
  const auto *expression = dyn_cast_or_null<Expr>(statement);
  if (!expression || expression == valueOfBlock) return;
  unused.insert(bare(expression));
  const auto *sequence = dyn_cast<BinaryOperator>(bare(expression));
  if (sequence && sequence->isCommaOp())
    for (const Stmt *part : sequence->children()) noteUnused(part);
}

void Survey::walkChildren(const Stmt *node) {
  for (const Stmt *child : evaluatedChildren(node)) walk(child);
}

// Walks an expression or a declaration that is part of no other.
void Survey::walkFull(const Stmt *node) {
  if (!node) return;
  SaveAndRestore full(fullExpression, node);
  const Effects &changes = effects.of(node);
  auto forget = [&] {
    llvm::erase_if(recent, [&](const auto &entry) { return !entry.first.survives(changes); });
  };
  forget();
  if (const auto *declarations = dyn_cast<DeclStmt>(node))
    walkDeclarations(declarations);
  else
    walkExpression(cast<Expr>(node));
  forget();
  if (changes.escapes || changes.jumps) beginBlock(spelling.offset(node->getEndLoc()) + 1);
}

// Walks code that runs only sometimes. The block around it goes on afterwards if nothing jumps.
void Survey::walkBranch(const Stmt *branch) {
  if (!branch) return;
  unsigned outer = at.block;
  auto known = std::move(recent);
  beginBlock(spelling.offset(branch->getBeginLoc()));
  walk(branch);
  const Effects &changes = effects.of(branch);
  if (changes.jumps || changes.escapes) return beginBlock(spelling.offset(branch->getEndLoc()) + 1);
  at.block = outer;
  recent = std::move(known);
  llvm::erase_if(recent, [&](const auto &entry) { return !entry.first.survives(changes); });
}

void Survey::walkIf(const IfStmt *node) {
  walk(node->getInit());
  if (!node->isConstexpr()) {
    walk(node->getConditionVariableDeclStmt());
    walk(node->getCond());
  }
  // Clang leaves an empty statement where it discards a branch, or none for an `else`.
  const Stmt *first = node->getThen();
  if (node->isConstexpr() &&
      (isa<NullStmt>(first) || (isa<CompoundStmt>(first) && first->children().empty())))
    outline.discarded.push_back({spelling.offset(node->getRParenLoc()),
                                 node->getElse() ? spelling.offset(node->getElse()->getBeginLoc())
                                                 : outline.scopes.begin()->second.whole.end});
  else if (node->isConstexpr())
    outline.discarded.push_back(
        {spelling.offset(first->getEndLoc()), outline.scopes.begin()->second.whole.end});
  noteUnused(first);
  noteUnused(node->getElse());
  walkBranch(first);
  walkBranch(node->getElse());
}

// Counters must be reported before a statement leaves their loop, for `target` or for good.
void Survey::walkExit(const Stmt *exit, const Stmt *target) {
  Span statement = spelling.statement(exit);
  for (const Loop &loop : llvm::drop_begin(loops, at.firstLoop)) {
    auto host = outline.hosts.find(loop.host);
    if (host != outline.hosts.end() && !statement.empty() &&
        !(target && host->second.whole.holds(spelling.offset(target->getBeginLoc()))))
      host->second.exits.insert(statement);
  }
  {
    SaveAndRestore outside(at.firstLoop, loops.size());
    size_t marks = outline.marks.size();
    if (isa<Expr>(exit))
      walkFull(exit);
    else
      walkChildren(exit);
    if (const auto *result = dyn_cast<ReturnStmt>(exit))
      noteReturn(result, outline.marks.size() > marks);
  }
  beginBlock(spelling.offset(exit->getEndLoc()) + 1);
}

// A call that may recur without end has to stay a tail call, so nothing can follow it.
bool Survey::endsInRiskyCall(const Stmt *node) {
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

void Survey::noteReturn(const ReturnStmt *node, bool marked) {
  const Expr *value = node->getRetValue();
  Span statement = spelling.statement(node);
  Frame::Return leave{Frame::Return::Before, value ? spelling.span(value) : Span{}};
  if (marked) {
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
  if (!statement.empty()) outline.frames[at.frame].returns[statement] = leave;
}

void Survey::addCount(Probe::Role role, Span statement, unsigned traits) {
  Probe probe;
  probe.role = role;
  probe.anchor = {statement.empty() ? Anchor::None : Anchor::Statement, statement, {}};
  probe.traits = traits;
  add({statement, -int(role)}, probe, nullptr);
}

// `holder` is the loop with its attributes, or the directive that it belongs to.
Survey::Loop Survey::describeLoop(const Stmt *node, const Stmt *holder, Span whole) {
  const Effects &changes = effects.ofIterations(node);
  bool hosts =
      !changes.escapes && !whole.empty() && !at.sealed && !isEnteredSideways(node, body, spelling);
  if (hosts) outline.hosts[whole.begin].whole = whole;
  bool joins = !isa<OMPExecutableDirective>(holder) || isa<OMPSimdDirective>(holder);
  // Counts held around a long loop would be lost to a crash, and stale in a live view.
  if (loops.size() > at.firstLoop && effects.sweepsOf(node)) {
    const Stmt *outer = loops.back().statement;
    bool outermost = loops.size() == at.firstLoop + 1;
    joins &= !effects.ofIterations(outer).callsLoops &&
             !(outermost && !isShort(node, spelling) && (changes.loops || !isCounted(outer)));
  }
  return {node,  node,          spelling.offset(node->getBeginLoc()), hosts ? whole.begin : 0,
          joins, !changes.loops};
}

void Survey::walkLoopBody(const Stmt *loop, bool countIterations) {
  const Stmt *loopBody = bodyOf(loop);
  beginBlock(spelling.offset(loopBody->getBeginLoc()));
  loops.back().leadBlock = at.block;
  if (countIterations) addCount(Probe::Iterations, spelling.statement(loopBody));
  if (const auto *range = dyn_cast<CXXForRangeStmt>(loop)) addRangeReads(range);
  noteUnused(loopBody);
  walk(loopBody);
}

void Survey::walkLoop(const Stmt *node, const Stmt *holder) {
  Span whole = spelling.statement(holder);
  const auto *counted = dyn_cast<ForStmt>(node);
  const auto *range = dyn_cast<CXXForRangeStmt>(node);
  Context outer = at;
  at.underMark = false;
  addScope(SCOPE_LOOP, keywordOf(node), spelling.offset(node->getBeginLoc()), whole);
  walk(counted ? counted->getInit() : range ? range->getInit() : nullptr);
  if (range) walk(range->getRangeInit());

  loops.push_back(describeLoop(node, holder, whole));
  addCount(Probe::Entries, whole);
  // Time in library code that has no mark of its own would go to the latest call.
  bool followsCall =
      loops.size() == at.firstLoop + 1 || effects.ofIterations(loops.end()[-2].own).probed;
  if (followsCall &&
      (effects.ofIterations(node).callsMathematics ||
       anyNode(node, [&](const Stmt *part) { return mayBecomeCall(part, spelling); })))
    addMark(whole, Mark::Statement, nullptr);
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
  const Effects &changes = effects.of(node);
  beginBlock(changes.jumps || changes.escapes ? whole.end + 1 : at.block);
}

void Survey::walk(const Stmt *node) {
  if (!node) return;
  if (isa<Expr>(node) && fullExpression) return walkExpression(cast<Expr>(node));
  SaveAndRestore<const Stmt *> full(fullExpression, nullptr);
  const auto *marked = dyn_cast<AttributedStmt>(node);
  std::optional<Invocation> call = Invocation::of(node);
  if (call && endsProcess(*call) && !at.detachTo) return walkExit(node, nullptr);
  if (isa<Expr, DeclStmt>(node)) return walkFull(node);
  if (isLoop(node)) return walkLoop(node, node);
  if (marked && isLoop(marked->getSubStmt())) return walkLoop(marked->getSubStmt(), node);
  if (marked && isa<ReturnStmt>(marked->getSubStmt()) &&
      hasSpecificAttr<MustTailAttr>(marked->getAttrs())) {
    hasRiskyTailCall = true;
    return;
  }
  if (const auto *branch = dyn_cast<IfStmt>(node)) return walkIf(branch);
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(node))
    return walkDirective(directive);
  if (isa<ReturnStmt>(node)) return walkExit(node, nullptr);
  if (const auto *jump = dyn_cast<GotoStmt>(node))
    return walkExit(node, jump->getLabel()->getStmt());
  if (isa<AsmStmt>(node)) return;
  if (isa<LabelStmt, SwitchCase, CXXCatchStmt>(node))
    beginBlock(spelling.offset(node->getBeginLoc()));
  SaveAndRestore arrays(at.stackArrays);
  if (const auto *label = dyn_cast<SwitchCase>(node)) {
    noteUnused(label->getSubStmt());
    walk(label->getSubStmt());
  } else {
    for (const Stmt *child : evaluatedChildren(node)) {
      if (isa<CompoundStmt>(node)) inBlock.insert(child);
      if (isa<CompoundStmt, LabelStmt>(node)) noteUnused(child);
      walk(child);
    }
  }
  if (isa<BreakStmt, ContinueStmt, IndirectGotoStmt, SwitchStmt, CXXCatchStmt, CoreturnStmt>(
          node) ||
      (isa<DoStmt>(node) && effects.of(node).jumps))
    beginBlock(spelling.offset(node->getEndLoc()) + 1);
}

} // namespace parlance
