// Follows control flow, and splits a function into blocks that run equally often.
#include "instrumenter/pass/plan/walker.h"

#include "instrumenter/pass/analysis/arrays/place.h"
#include "instrumenter/pass/plan/cloning.h"
#include "instrumenter/pass/source/dialect.h"

#include <clang/AST/Attr.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;
using llvm::SaveAndRestore;

namespace parlance {
namespace {

bool isBroken(const Stmt *node) {
  const auto *expression = dyn_cast<Expr>(node);
  const auto *declarations = dyn_cast<DeclStmt>(node);
  return (expression && expression->containsErrors()) ||
         (declarations &&
          llvm::any_of(declarations->decls(), [](const Decl *d) { return d->isInvalidDecl(); }));
}

} // namespace

Walker::Walker(const FunctionDecl *function, const Stmt *body, PlanCache &cache)
    : function(function), body(body), cache(cache), spelling(cache.spelling),
      effects(cache.effects), locals(body), flows(spelling, locals) {}

PlannedFunction Walker::ofFunction() {
  Span whole{spelling.offset(function->getLocation()), spelling.span(body).end};
  addScope(SCOPE_FUNCTION, shortName(function), whole.begin, whole);
  const Stmt *block = body;
  if (const auto *coroutine = dyn_cast<CoroutineBodyStmt>(body)) block = coroutine->getBody();
  if (const auto *guarded = dyn_cast<CXXTryStmt>(block)) block = guarded->getTryBlock();
  if (anyNode(block, isBroken) || spelling.span(block).empty()) {
    plan.reason = "it uses a declaration that Clang cannot parse";
    return {plan};
  }
  if (cache.allowsClones && !effects.of(body).escapes && effects.sweepsOf(body) <= 1)
    plan.clonePlan = planClone(function, spelling);
  if (plan.clonePlan)
    plan.clonePlan->keepsPointers =
        effects.of(body).storesPointers ||
        !(function->getReturnType()->isVoidType() || function->getReturnType()->isArithmeticType());
  // A coroutine's depth is stale once it resumes, and C++11 allows a constexpr function no local.
  allowsCallSites = !isa<CoroutineBodyStmt>(body) &&
                    !(function->isConstexpr() && cxxStandard(spelling.expansion) < 201402);
  const auto *constructor = dyn_cast<CXXConstructorDecl>(function);
  if (constructor && !function->isConstexpr())
    for (const CXXCtorInitializer *member : constructor->inits())
      if (member->isWritten())
        walkInitializer(
            Path{nullptr, member->getMember() ? "." + member->getMember()->getNameAsString() : ""},
            member->getInit());
  // These run before the body, and so outside its frame.
  if (constructor)
    for (const CXXCtorInitializer *member : constructor->inits())
      if (member->isWritten()) {
        beginBlock(spelling.offset(member->getSourceLocation()));
        walk(member->getInit());
      }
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
  plan.frames[spelling.span(block).begin].leavesAtEnd = !tailCall;
  settleAnnouncements();
  settleCallSites();
  return {std::move(plan), std::move(cloneArrays), std::move(straightAccesses)};
}

void Walker::addScope(table_scope_kind kind, std::string name, unsigned start, Span whole) {
  plan.scopes[start] = {kind, std::move(name), at.scope, start, whole.end};
  at.scope = start;
}

void Walker::beginBlock(unsigned offset) {
  at.block = offset;
  recent.clear();
}

void Walker::walkFrame(const Stmt *frameBody, llvm::function_ref<void()> walkBody) {
  SaveAndRestore outer(at);
  Span span = spelling.statement(frameBody);
  at.forbidsProbes |= span.empty();
  at.frame = span.begin;
  at.firstLoop = loops.size();
  at.stackArrays = 0;
  at.underCallSite = false;
  plan.frames[at.frame].body = span;
  beginBlock(span.begin);
  walkBody();
  recent.clear();
}

void Walker::noteUnused(const Stmt *statement) {
  const auto *expression = dyn_cast_or_null<Expr>(statement);
  if (!expression || expression == valueOfBlock) return;
  unused.insert(bare(expression));
  const auto *sequence = dyn_cast<BinaryOperator>(bare(expression));
  if (sequence && sequence->isCommaOp())
    for (const Stmt *part : sequence->children()) noteUnused(part);
}

void Walker::walkChildren(const Stmt *node) {
  for (const Stmt *child : evaluatedChildren(node)) walk(child);
}

// Walks an expression or a declaration that is part of no other.
void Walker::walkFull(const Stmt *node) {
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
  if (mayBeCutOff(node) || changes.jumps) beginBlock(spelling.offset(node->getEndLoc()) + 1);
}

// Walks code that runs only sometimes. The block around it goes on afterwards if nothing jumps.
void Walker::walkBranch(const Stmt *branch) {
  if (!branch) return;
  unsigned outer = at.block;
  auto known = std::move(recent);
  beginBlock(spelling.offset(branch->getBeginLoc()));
  walk(branch);
  const Effects &changes = effects.of(branch);
  if (changes.jumps || mayBeCutOff(branch))
    return beginBlock(spelling.offset(branch->getEndLoc()) + 1);
  at.block = outer;
  recent = std::move(known);
  llvm::erase_if(recent, [&](const auto &entry) { return !entry.first.survives(changes); });
}

void Walker::walkIf(const IfStmt *node) {
  walk(node->getInit());
  if (!node->isConstexpr()) {
    walk(node->getConditionVariableDeclStmt());
    walk(node->getCond());
  }
  // Clang leaves an empty statement where it discards a branch, or none for an `else`.
  const Stmt *first = node->getThen();
  if (node->isConstexpr() &&
      (isa<NullStmt>(first) || (isa<CompoundStmt>(first) && first->children().empty())))
    plan.discarded.push_back({spelling.offset(node->getRParenLoc()),
                              node->getElse() ? spelling.offset(node->getElse()->getBeginLoc())
                                              : plan.scopes.begin()->second.end});
  else if (node->isConstexpr())
    plan.discarded.push_back(
        {spelling.offset(first->getEndLoc()), plan.scopes.begin()->second.end});
  noteUnused(first);
  noteUnused(node->getElse());
  walkBranch(first);
  walkBranch(node->getElse());
}

void Walker::walk(const Stmt *node) {
  if (!node) return;
  if (isa<Expr>(node) && fullExpression) return walkExpression(cast<Expr>(node));
  SaveAndRestore<const Stmt *> full(fullExpression, nullptr);
  const auto *attributed = dyn_cast<AttributedStmt>(node);
  std::optional<Invocation> call = Invocation::of(node);
  if (call && endsProcess(*call) && !at.probesBefore) return walkExit(node, nullptr);
  if (isa<Expr, DeclStmt>(node)) return walkFull(node);
  if (isLoop(node)) return walkLoop(node, node);
  if (attributed && isLoop(attributed->getSubStmt()))
    return walkLoop(attributed->getSubStmt(), node);
  if (attributed && isa<ReturnStmt>(attributed->getSubStmt()) &&
      hasSpecificAttr<MustTailAttr>(attributed->getAttrs())) {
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
