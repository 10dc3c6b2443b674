// Collects effects over statements and, through calls, over the unit's functions.
#include "instrumenter/pass/analysis/dataflow/effects.h"

#include "instrumenter/pass/analysis/arrays/place.h"
#include "instrumenter/pass/analysis/calls/operands.h"

#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>

using namespace clang;

namespace parlance {
namespace {

void replace(const Expr *lvalue, Effects &effects) {
  effects.replaced.insert(cellOf(lvalue));
  if (const RecordDecl *record = lvalue->getType()->getAsRecordDecl())
    for (const FieldDecl *field : record->fields()) effects.replaced.insert(field);
}

// What a library call, which has no body to look into, does to its operand.
void collectOperand(const Invocation &call, const Expr *operand, Effects &effects) {
  bool steps = llvm::is_contained({OO_PlusPlus, OO_MinusMinus, OO_PlusEqual, OO_MinusEqual},
                                  call.operatorKind());
  if (const Expr *object = addressedBy(operand))
    replace(object, effects);
  else if (operand->getType()->isPointerType() && operand->isPRValue())
    effects.replaced.insert(cellOfType(bare(operand)->getType()->getPointeeType()));
  else if (operand->isGLValue() && !operand->getType().isConstQualified() && steps)
    effects.stepped[cellOf(operand)] = call.whole;
  else if (operand->isGLValue() && !operand->getType().isConstQualified())
    replace(operand, effects);
}

const Effects noEffects;
const Effects unknownEffects = [] {
  Effects effects;
  effects.escapes = effects.recurs = effects.changesMemory = effects.probed = true;
  return effects;
}();

bool failsProcess(const Invocation &call) {
  if (call.arguments.empty()) return true;
  std::optional<llvm::APSInt> status =
      call.arguments[0]->getIntegerConstantExpr(call.callee->getASTContext());
  return status && *status != 0;
}

bool holdsAccess(const Stmt *body, const FunctionDecl *function, const Handles &handles) {
  auto isCounted = [&](TouchedOperand access) {
    std::optional<Place> place = access.lvalue ? Place::of(access.lvalue) : std::nullopt;
    return place && !handles.covers(*place, function);
  };
  return anyNode(body, [&](const Stmt *node) {
    std::optional<Invocation> call = Invocation::of(node);
    return call ? llvm::any_of(touchedOperands(*call), isCounted) : isCounted(accessBy(node));
  });
}

// A construct whose work or whose waits the text does not bound.
bool isLongConstruct(const Stmt *node) {
  return isa<OMPExecutableDirective>(node) &&
         !isa<OMPAtomicDirective, OMPSimdDirective, OMPCriticalDirective>(node);
}

} // namespace

Cell cellOfType(QualType type) {
  return type.isNull() ? nullptr : type.getCanonicalType().getTypePtr();
}

Cell cellOf(const Expr *lvalue) {
  const Expr *node = bare(lvalue);
  const VarDecl *variable = variableOf(node);
  if (variable && !variable->getType()->isReferenceType()) return variable;
  const auto *member = dyn_cast<MemberExpr>(node);
  return member ? Cell(member->getMemberDecl()) : cellOfType(node->getType());
}

void Effects::add(const Effects &other) {
  replaced.insert(other.replaced.begin(), other.replaced.end());
  stepped.insert(other.stepped.begin(), other.stepped.end());
  escapes |= other.escapes;
  throws |= other.throws;
  recurs |= other.recurs;
  changesMemory |= other.changesMemory;
  callsMathematics |= other.callsMathematics;
  storesPointers |= other.storesPointers;
  loops |= other.loops;
  callsLoops |= other.callsLoops;
  probed |= other.probed;
}

bool isLoop(const Stmt *node) {
  if (const auto *loop = dyn_cast<DoStmt>(node)) {
    const Expr *condition = loop->getCond()->IgnoreParenImpCasts();
    const auto *number = dyn_cast<IntegerLiteral>(condition);
    const auto *truth = dyn_cast<CXXBoolLiteralExpr>(condition);
    return !(number && number->getValue() == 0) && !(truth && !truth->getValue());
  }
  return isa<ForStmt, WhileStmt, CXXForRangeStmt>(node);
}

const Stmt *bodyOf(const Stmt *loop) {
  if (const auto *counted = dyn_cast<ForStmt>(loop)) return counted->getBody();
  if (const auto *range = dyn_cast<CXXForRangeStmt>(loop)) return range->getBody();
  if (const auto *tested = dyn_cast<WhileStmt>(loop)) return tested->getBody();
  return cast<DoStmt>(loop)->getBody();
}

bool isCounted(const Stmt *loop) {
  const auto *counted = dyn_cast<ForStmt>(loop);
  return isa<CXXForRangeStmt>(loop) || (counted && counted->getCond());
}

bool isShort(const Stmt *loop, const Spelling &spelling) {
  const auto *counted = dyn_cast<ForStmt>(loop);
  const auto *test = counted ? dyn_cast_or_null<BinaryOperator>(counted->getCond()) : nullptr;
  Expr::EvalResult bound;
  return test && test->getRHS()->EvaluateAsInt(bound, spelling.context) &&
         bound.Val.getInt().getLimitedValue() <= 32;
}

const Effects &EffectsAnalysis::of(const Stmt *statement) {
  auto [entry, added] = statements.try_emplace(statement);
  if (added) collect(statement, entry->second);
  return entry->second;
}

const Effects &EffectsAnalysis::ofIterations(const Stmt *loop) {
  auto [entry, added] = iterations.try_emplace(loop);
  if (!added) return entry->second;
  llvm::SmallVector<const Stmt *, 4> parts = evaluatedChildren(loop);
  if (const auto *counted = dyn_cast<ForStmt>(loop)) llvm::erase(parts, counted->getInit());
  if (const auto *range = dyn_cast<CXXForRangeStmt>(loop))
    parts = {range->getInc(), range->getLoopVarStmt(), range->getBody()};
  for (const Stmt *part : parts)
    if (part) collect(part, entry->second);
  return entry->second;
}

const Effects &EffectsAnalysis::ofCallee(const Invocation &call) {
  if (!call.callee || call.isVirtual()) return unknownEffects;
  if (call.isLibrary()) return libraryCallEscapes(call) ? unknownEffects : noEffects;
  // Clang gives a trivial assignment a body, but its caller counts the copy.
  if (call.callee->isTrivial()) return noEffects;
  const FunctionDecl *definition = nullptr;
  if (call.callee->getBody(definition)) return ofFunction(definition);
  return call.callee->isDefaulted() ? noEffects : unknownEffects;
}

const Effects &EffectsAnalysis::ofFunction(const FunctionDecl *definition) {
  const Stmt *body = definition->getBody();
  // Recursion meets the entry that is still being worked out, and so counts as unknown.
  auto [entry, added] = functions.try_emplace(definition, unknownEffects);
  if (!added) return entry->second;
  Effects effects;
  collect(body, effects);
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(definition))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      collect(initializer->getInit(), effects);
  effects.probed |= effects.loops || holdsAccess(body, definition, handles);
  return functions[definition] = std::move(effects);
}

bool EffectsAnalysis::callsProbedCode(const Stmt *code) {
  return anyNode(code, [&](const Stmt *node) {
    std::optional<Invocation> call = Invocation::of(node);
    return call && ofCallee(*call).probed;
  });
}

bool EffectsAnalysis::needsCallSite(const Invocation &call) {
  return call.isLibrary() && !call.isVirtual() ? !isInertLibraryCall(call) : ofCallee(call).probed;
}

unsigned EffectsAnalysis::sweepsOf(const Stmt *statement) {
  constexpr unsigned unbounded = 100;
  // Recursion meets this entry before it is known.
  auto [known, added] = sweeps.try_emplace(statement, unbounded);
  if (!added) return known->second;
  unsigned depth = isLongConstruct(statement) ? unbounded : 0;
  std::optional<Invocation> call = Invocation::of(statement);
  if (call && call->callee && !call->isLibrary() && call->callee->getBody())
    depth = sweepsOf(call->callee->getBody());
  for (const Stmt *child : evaluatedChildren(statement)) depth = std::max(depth, sweepsOf(child));
  return sweeps[statement] = depth + (isLoop(statement) && !isShort(statement, spelling));
}

void EffectsAnalysis::collect(const Stmt *node, Effects &effects) {
  effects.jumps |= isa<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt, LabelStmt, SwitchCase,
                       OMPCancelDirective, OMPCancellationPointDirective>(node);
  // A handler goes on after counts that are half done, so no loop around it can keep any.
  effects.escapes |=
      isa<CXXThrowExpr, CXXTryStmt, IndirectGotoStmt, CoroutineSuspendExpr, CoreturnStmt>(node);
  effects.loops |= isLoop(node);
  effects.nodes++;
  effects.probed |= isa<CXXNewExpr, OMPExecutableDirective>(node);
  if (const auto *assembly = dyn_cast<GCCAsmStmt>(node)) effects.escapes |= assembly->isAsmGoto();
  effects.callsLoops |= isLongConstruct(node);
  for (const VarDecl *variable : variablesDeclaredBy(node))
    if (variable->hasLocalStorage()) effects.replaced.insert(variable);
  if (const auto *binary = dyn_cast<BinaryOperator>(node); binary && binary->isAssignmentOp()) {
    const VarDecl *variable = variableOf(bare(binary->getLHS()));
    bool outlives = !variable || !variable->hasLocalStorage();
    effects.changesMemory |= outlives;
    effects.storesPointers |= (outlives || variable->getType()->isReferenceType()) &&
                              !binary->getType()->isArithmeticType();
    if (binary->isCompoundAssignmentOp())
      effects.stepped[cellOf(binary->getLHS())] = binary;
    else
      replace(binary->getLHS(), effects);
  }
  if (const auto *unary = dyn_cast<UnaryOperator>(node); unary && unary->isIncrementDecrementOp()) {
    effects.stepped[cellOf(unary->getSubExpr())] = unary;
    effects.changesMemory = true;
  }
  if (auto call = Invocation::of(node)) collectCall(*call, effects);
  if (const auto *member = dyn_cast<CXXDefaultInitExpr>(node)) collect(member->getExpr(), effects);
  for (const Stmt *child : evaluatedChildren(node)) collect(child, effects);
}

void EffectsAnalysis::collectCall(const Invocation &call, Effects &effects) {
  const Effects &callee = ofCallee(call);
  effects.add(callee);
  if (!callee.loops) effects.nodes += std::min(callee.nodes, 1U << 16);
  effects.callsLoops |= callee.loops && sweepsOf(call.callee->getBody());
  effects.probed |= needsCallSite(call);
  if (call.isLibrary()) {
    effects.throws |= libraryCallThrows(call);
    effects.changesMemory |= !isInertLibraryCall(call) || call.name().starts_with("omp_");
    effects.callsMathematics |=
        isMathematics(call.callee) && call.whole->getType()->isFloatingType();
  }
  if (endsProcess(call)) effects.escapes |= !failsProcess(call);
  // A record may hold pointers.
  effects.storesPointers |= call.operatorKind() == OO_Equal;
  effects.changesMemory |= call.operatorKind() == OO_Equal;
  bool opaque = call.isLibrary() || (call.callee && call.callee->isDefaulted());
  if (!opaque || onlyLooks(call) || yieldsElement(call)) return;
  if (call.object) collectOperand(call, call.object, effects);
  for (const Expr *argument : call.arguments) collectOperand(call, argument, effects);
}

} // namespace parlance
