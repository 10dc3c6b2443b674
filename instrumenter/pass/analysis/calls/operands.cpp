// Judges each operand by how it is bound.
#include "instrumenter/pass/analysis/calls/operands.h"

#include "instrumenter/pass/analysis/calls/ownership.h"

#include <clang/AST/DeclTemplate.h>

using namespace clang;

namespace parlance {
namespace {

// A forwarding reference is not constant only because its argument is not.
bool forwards(const Invocation &call, const Expr *operand) {
  const FunctionTemplateDecl *primary = call.callee->getPrimaryTemplate();
  if (!primary || operand == call.object || !primary->getTemplatedDecl()->getNumParams())
    return false;
  const FunctionDecl *pattern = primary->getTemplatedDecl();
  size_t index = llvm::find(call.arguments, operand) - call.arguments.begin();
  QualType type =
      pattern->getParamDecl(std::min<size_t>(index, pattern->getNumParams() - 1))->getType();
  return type.getNonPackExpansionType()->isRValueReferenceType();
}

bool takesOnePart(const Invocation &call, const Expr *operand) {
  return libraryClass(operand->getType()) == "complex" &&
         llvm::is_contained({"real", "imag"}, call.name());
}

// The library may look at a few of a record's members, or leave it to a function with probes.
bool mayTouchLess(const Invocation &call, const Expr *operand) {
  if (call.name() == "invoke" || libraryClass(objectType(call)) == "function") return true;
  StringRef owner = libraryClass(operand->getType());
  if (!operand->getType()->isRecordType() || call.callee->isTrivial() || owner == "complex" ||
      owner.contains("atomic"))
    return false;
  bool copies = isa<CXXConstructExpr>(call.whole) || call.operatorKind() == OO_Equal ||
                call.name().starts_with("make_") || call.name().contains("push") ||
                call.name().contains("emplace") ||
                llvm::is_contained({"swap", "exchange", "insert", "store", "fill"}, call.name());
  return !copies || !isStandard(call.callee);
}

unsigned verbsOf(const Invocation &call, const Expr *operand) {
  OverloadedOperatorKind kind = call.operatorKind();
  StringRef name = call.name();
  bool isObject = operand == call.object;
  if (isObject && kind == OO_Equal) return VERB_WRITES;
  if (mayTouchLess(call, operand)) return 0;
  if (operand->getType().isConstQualified() || operand->isXValue()) return VERB_READS;
  if (!isStandard(call.callee)) return 0;
  if (isObject ? name == "store" : kind == OO_GreaterGreater) return VERB_WRITES;
  if (CXXOperatorCallExpr::isAssignmentOp(kind) || kind == OO_PlusPlus || kind == OO_MinusMinus ||
      name == "swap" || name == "exchange" || name.starts_with("fetch_"))
    return forwards(call, operand) ? +VERB_READS : VERB_READS | VERB_WRITES;
  // These may bind a reference to it, or hand it to a function that does.
  bool passesOn = name == "forward_as_tuple" || name == "invoke" || name.starts_with("make_") ||
                  kind == OO_Call;
  return forwards(call, operand) && (!passesOn || name == "make_pair" || name == "make_tuple")
             ? +VERB_READS
             : 0;
}

} // namespace

TouchedOperand accessBy(const Stmt *node) {
  constexpr unsigned both = VERB_READS | VERB_WRITES;
  if (const auto *cast = dyn_cast<ImplicitCastExpr>(node);
      cast && cast->getCastKind() == CK_LValueToRValue)
    return {cast->getSubExpr(), VERB_READS};
  if (const auto *binary = dyn_cast<BinaryOperator>(node); binary && binary->isAssignmentOp())
    return {binary->getLHS(), binary->isCompoundAssignmentOp() ? both : +VERB_WRITES};
  const auto *unary = dyn_cast<UnaryOperator>(node);
  return {unary && unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr, both};
}

std::vector<TouchedOperand> touchedOperands(const Invocation &call) {
  if (!call.callee || !(call.isLibrary() || call.callee->isTrivial()) || pointsInto(call) ||
      yieldsElement(call) || onlyLooks(call) || call.operatorKind() == OO_Amp ||
      (isa<CXXConstructExpr>(call.whole) && libraryClass(call.whole->getType()) == "span") ||
      llvm::is_contained({"move", "forward", "addressof", "get", "ref", "cref"}, call.name()))
    return {};
  std::vector<TouchedOperand> touched;
  auto touch = [&](const Expr *operand) {
    QualType type = operand->getType();
    if (!operand->isGLValue() || !type.isTriviallyCopyableType(call.callee->getASTContext()) ||
        isContiguousIterator(type) || type->isArrayType())
      return;
    touched.push_back({operand, verbsOf(call, operand), takesOnePart(call, operand) ? 2U : 1U});
  };
  if (call.object) touch(call.object);
  for (const Expr *argument : call.arguments) touch(argument);
  return touched;
}

} // namespace parlance
