// A weight is handed only to code that the unit shows in full. Anything else might call a small
// function any number of times, and would have it probed in all of them.
#include "instrumenter/pass/planners/copies/handing_planner.h"

#include "instrumenter/pass/planners/copies/cloning.h"
#include "instrumenter/pass/planners/copies/repetition.h"
#include "instrumenter/pass/source/dialect.h"

#include <clang/AST/Attr.h>
#include <clang/AST/StmtOpenMP.h>

using namespace clang;

namespace parlance {
namespace {

// Of its own, and with those of its callees.
constexpr unsigned mostNodesOfInlined = 200, mostNodesWithCallees = 3000;

} // namespace

bool handsWeights(const Expansion &expansion) {
  return cxxStandard(expansion) >= 201103 && wantsRedirections(expansion);
}

void HandingPlanner::addCallees(const Stmt *code, unsigned scope) {
  anyNode(code, [&](const Stmt *node) {
    if (std::optional<Invocation> call = Invocation::of(node)) addCallee(*call, scope);
    if (const auto *member = dyn_cast<CXXDefaultInitExpr>(node))
      addCallees(member->getExpr(), scope);
    return false;
  });
}

// What the compiler writes itself has no plan, and is looked through.
void HandingPlanner::addCallee(const Invocation &call, unsigned scope) {
  const FunctionDecl *definition = nullptr;
  const Stmt *code = call.callee && !call.isLibrary() ? call.callee->getBody(definition) : nullptr;
  if (!code) return;
  if (!definition->isDefaulted())
    return void(callees.emplace(scope, spelling.offset(code->getBeginLoc())));
  addCallees(code, scope);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(definition))
    for (const CXXCtorInitializer *member : constructor->inits())
      addCallees(member->getInit(), scope);
}

void HandingPlanner::addCall(const Invocation &call, bool hasCallSite) {
  if (!handsWeights(spelling.expansion)) return;
  addCallee(call, at.scope);
  if (hasCallSite && !effects.of(at.fullExpression ? at.fullExpression : call.whole).recurs &&
      effects.callsProbedCode(call.whole))
    handingCalls.insert(spelling.span(call.whole));
}

// Its calls of `begin` and `end` are not in the text. Were they to keep their checks, the calls
// behind those would stop the compiler from holding values in registers in all loops around it.
void HandingPlanner::addRange(const CXXForRangeStmt *loop, Span whole) {
  if (!function || function->isConstexpr() || !handsWeights(spelling.expansion) || whole.empty() ||
      spelling.statement(loop->getBody()).empty() || !at.frame || !at.allowsCallSites ||
      at.forbidsProbes || at.vectorOnly || loop->getInit() || !loop->getBeginStmt())
    return;
  const Stmt *once[] = {loop->getRangeInit(), loop->getBeginStmt(), loop->getEndStmt()};
  const Stmt *repeated[] = {loop->getCond(), loop->getInc(), loop->getLoopVarStmt()};
  auto isProbed = [&](const Stmt *part) { return effects.callsProbedCode(part); };
  auto recurs = [&](const Stmt *part) { return effects.of(part).recurs; };
  if (llvm::none_of(llvm::drop_begin(once), isProbed) || llvm::any_of(once, recurs) ||
      llvm::any_of(repeated, isProbed) || llvm::any_of(repeated, recurs))
    return;
  for (const Stmt *part : once) addCallees(part, at.scope);
  handingLoops[whole] = at.scope;
}

// A destructor's calls are not in the syntax tree, so nothing could say whose weight it has.
Handing HandingPlanner::handingOfFunction() {
  if (!isa<CompoundStmt>(body) || effects.ofFunction(function).recurs) return Handing::None;
  bool isLong = anyNode(body, [&](const Stmt *node) {
    return isa<LabelStmt, OMPExecutableDirective>(node) ||
           (isLoop(node) && !isBoundedLoop(node, spelling));
  });
  if (!isLong && !isa<CXXDestructorDecl>(function)) return Handing::Takes;
  return function->isConstexpr() ? Handing::None : Handing::Ends;
}

unsigned HandingPlanner::placeOfInlineAttribute() {
  const FunctionDecl *written = function->getTemplateInstantiationPattern();
  written = written ? written->getDefinition() : function;
  unsigned nodes = 0;
  const auto *method = dyn_cast<CXXMethodDecl>(function);
  if (!written || !function->isInlined() ||
      (method && (method->isVirtual() || method->getParent()->isLambda())) ||
      effects.ofFunction(function).nodes > mostNodesWithCallees ||
      anyNode(body,
              [&](const Stmt *node) {
                return !isa<ImplicitCastExpr, ParenExpr>(node) && ++nodes > mostNodesOfInlined;
              }) ||
      !canForceInlining(function, written, spelling))
    return 0;
  return spelling.offset(written->getInnerLocStart());
}

void HandingPlanner::finish(Plan &plan) {
  if (!function || !handsWeights(spelling.expansion)) return;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
    for (const CXXCtorInitializer *member : constructor->inits())
      addCallees(member->getInit(), plan.scopes.begin()->first);
  plan.callees = std::move(callees);
  plan.handingLoops = std::move(handingLoops);
  for (Span call : handingCalls) plan.callSites.at(call).handsWeight = true;
  if (plan.frames.begin()->second.takesLocals) plan.handing = handingOfFunction();
  if (plan.handing == Handing::Takes) plan.inlineAttributeAt = placeOfInlineAttribute();
}

} // namespace parlance
