// Finds the text at which a call can be entered, and at which a frame can be left.
#include "instrumenter/pass/plan/call_planner.h"

#include "format/probes.h"
#include "instrumenter/pass/analysis/calls/allocators.h"
#include "instrumenter/pass/source/dialect.h"

using namespace clang;

namespace parlance {
namespace {

// An argument that means the same after a comma, which a null constant or a list would not.
const Expr *commaSafeArgument(const Expr *initializer, const Spelling &spelling) {
  const auto *construction = dyn_cast<CXXConstructExpr>(initializer->IgnoreImplicit());
  if (const auto *list = dyn_cast<InitListExpr>(initializer->IgnoreImplicit()))
    return list->getNumInits() == 1 ? commaSafeArgument(list->getInit(0), spelling) : nullptr;
  if (!construction || isa<CXXTemporaryObjectExpr>(construction)) return initializer;
  for (const Expr *argument : construction->arguments()) {
    const Expr *written = argument->IgnoreImplicit();
    Span span = spelling.span(argument);
    if (span.empty() || spelling.expansion.text()[span.begin] == '{' ||
        isa<CXXDefaultArgExpr, CXXConstructExpr>(written) ||
        !(written->getType()->isScalarType() || written->getType()->isRecordType()) ||
        spelling.expansion.text().drop_front(span.end).ltrim().starts_with("..."))
      continue;
    bool narrows =
        construction->isListInitialization() && written->getType() != argument->getType();
    if (!narrows && (written->getType()->isPointerType() || !argument->getType()->isPointerType()))
      return argument;
  }
  return nullptr;
}

} // namespace

bool CallPlanner::needsCallSite(const Expr *expression) {
  std::optional<Invocation> call = Invocation::of(expression);
  return call ? effects.needsCallSite(*call) : isa<CXXNewExpr>(expression);
}

bool CallPlanner::add(Span span, CallSite::Kind kind, const Expr *call,
                      const std::string &suballocationSize) {
  if (span.empty() || at.forbidsProbes || at.vectorOnly || at.underCallSite ||
      (kind != CallSite::Initializer && (!at.allowsCallSites || !at.frame)) ||
      (call && at.probesBefore))
    return false;
  CallSite callSite{{at.scope}, kind, kind == CallSite::Initializer ? 0 : at.frame};
  std::optional<Invocation> invocation = call ? Invocation::of(call) : std::nullopt;
  if (call) callSite.flows = flows.of(call);
  if (call)
    callSite.callee = !invocation ? "new" : invocation->callee ? shortName(invocation->callee) : "";
  if (invocation) callSite.libraryChannel = allocationChannel(*invocation);
  callSite.suballocationSize = suballocationSize;
  if (!callSite.suballocationSize.empty()) callSite.libraryChannel = __parlance_channel_result;
  callSite.flags = call ? 0 : +CALL_IS_NO_ALLOCATOR;
  callSites.try_emplace(span, callSite);
  if (call) probedCalls.emplace_back(span, call);
  return true;
}

bool CallPlanner::addConstructor(const VarDecl *variable, Span declaration, unsigned previousEnd) {
  const Expr *construction = bare(variable->getInit());
  if (!isa<CXXConstructExpr>(construction) || isa<CXXTemporaryObjectExpr>(construction) ||
      !needsCallSite(construction))
    return false;
  if (!previousEnd)
    return add({declaration.begin, declaration.begin + 1}, CallSite::Declaration, construction);
  unsigned comma = spelling.expansion.skipBlanks(previousEnd);
  return spelling.context.getLangOpts().CPlusPlus11 &&
         !variable->getType()->getContainedDeducedType() &&
         spelling.expansion.text()[comma] == ',' &&
         add({comma, comma + 1}, CallSite::Declarator, construction);
}

void CallPlanner::addInitializer(const Path &path, const Expr *initializer) {
  const Expr *value = bare(initializer);
  if (const auto *list = dyn_cast<InitListExpr>(value); list && list->getNumInits() == 1)
    value = bare(list->getInit(0));
  const Expr *argument = needsCallSite(value) ? commaSafeArgument(initializer, spelling) : nullptr;
  if (!argument || !add(spelling.span(argument), CallSite::Initializer, value)) return;
  callSites.at(spelling.span(argument)).flows = flows.into(path, initializer);
}

// A call that may recur without end has to stay a tail call, so nothing can follow it.
bool CallPlanner::endsInRiskyCall(const Stmt *node) {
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

void CallPlanner::addReturn(const ReturnStmt *node, bool hasCallSite) {
  const Expr *value = node->getRetValue();
  Span statement = spelling.statement(node);
  Frame::Return leave{Frame::Return::Before, value ? spelling.span(value) : Span{}};
  if (hasCallSite) {
    bool risky = endsInRiskyCall(value);
    riskyTailCall |= risky;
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
  if (!statement.empty()) frames[at.frame].returns[statement] = leave;
}

void CallPlanner::addEnd(const Stmt *block) {
  bool tailCall = function->getReturnType()->isVoidType() && endsInRiskyCall(block);
  riskyTailCall |= tailCall;
  frames[spelling.span(block).begin].leavesAtEnd = !tailCall;
}

void CallPlanner::finish(Plan &plan, const NodeSet &seen, const EscapeAnalysis &escapes) {
  // Whether a container's first values are counted is known only after its call-site probe is made.
  for (auto [span, call] : probedCalls)
    callSites.at(span).flags |=
        allocationFlags(call, seen, spelling.context) | escapes.ofResult(call);
  plan.callSites = std::move(callSites);
  plan.frames = std::move(frames);
}

} // namespace parlance
