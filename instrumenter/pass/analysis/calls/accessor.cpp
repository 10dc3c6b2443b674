// Finds an accessor's result, and the arguments behind its parameters.
#include "instrumenter/pass/analysis/calls/accessor.h"

#include "instrumenter/pass/source/spelling.h"

using namespace clang;

namespace parlance {
namespace {

bool readsElements(const Stmt *node) {
  const auto *unary = dyn_cast<UnaryOperator>(node);
  const auto *member = dyn_cast<MemberExpr>(node);
  std::optional<Invocation> call = Invocation::of(node);
  return isa<ArraySubscriptExpr>(node) || (unary && unary->getOpcode() == UO_Deref) ||
         (member && member->isArrow() && !isa<CXXThisExpr>(bare(member->getBase()))) ||
         (call && (!call->isLibrary() || yieldsElement(*call))) ||
         llvm::any_of(node->children(), readsElements);
}

// `int size() const { return n_; }`
bool isGetter(const Invocation &call) {
  const Expr *result = call.object ? returnedBy(call) : nullptr;
  return result && llvm::hasSingleElement(call.callee->getBody()->children()) &&
         !readsElements(result) && isRepeatable(result);
}

} // namespace

const Expr *returnedBy(const Invocation &call) {
  if (!call.callee || call.isVirtual() || call.isLibrary()) return nullptr;
  const auto *body = dyn_cast_or_null<CompoundStmt>(call.callee->getBody());
  const auto *result = body ? dyn_cast_or_null<ReturnStmt>(body->body_back()) : nullptr;
  // A check that throws or aborts leaves the result as it is, as an assignment might not.
  auto straight = [&](const Stmt *statement) {
    const auto *check = dyn_cast<IfStmt>(statement);
    const Stmt *failure =
        check && !check->getElse() ? check->getThen()->IgnoreContainers() : nullptr;
    const auto *action = dyn_cast<Expr>(failure ? failure : statement);
    return statement == result || isa<DeclStmt, NullStmt>(statement) ||
           (action && action->getType()->isVoidType());
  };
  return result && llvm::all_of(body->body(), straight) ? result->getRetValue() : nullptr;
}

const Expr *argumentFor(const Expr *node, const AccessorCall *frame) {
  const auto *parameter = dyn_cast_or_null<ParmVarDecl>(variableOf(node));
  if (!frame || !parameter) return nullptr;
  unsigned index = parameter->getFunctionScopeIndex();
  return index < frame->call->arguments.size() ? frame->call->arguments[index] : nullptr;
}

bool isRepeatable(const Stmt *expression) {
  if (const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(expression))
    return !size->getTypeOfArgument()->isVariablyModifiedType();
  if (isa<SubstNonTypeTemplateParmExpr, OffsetOfExpr, ConstantExpr>(expression)) return true;
  if (const auto *cast = dyn_cast<CastExpr>(expression)) {
    QualType from = cast->getSubExpr()->getType();
    bool observable = from.isVolatileQualified() || from->isAtomicType();
    if (cast->getCastKind() == CK_LValueToRValue && observable) return false;
    if (isa<ExplicitCastExpr>(cast) && cast->getType()->isVariablyModifiedType()) return false;
  } else if (const auto *unary = dyn_cast<UnaryOperator>(expression)) {
    if (unary->isIncrementDecrementOp()) return false;
  } else if (const auto *binary = dyn_cast<BinaryOperator>(expression)) {
    if (binary->isAssignmentOp()) return false;
  } else if (auto call = Invocation::of(expression)) {
    bool measures = call->isLibrary() && call->name() == "strlen";
    if (!measures && !onlyLooks(*call) && !isGetter(*call)) return false;
  } else if (!isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, ParenExpr, ConditionalOperator,
                  IntegerLiteral, FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr,
                  CXXThisExpr, MaterializeTemporaryExpr>(expression)) {
    return false;
  }
  return llvm::all_of(expression->children(), isRepeatable);
}

} // namespace parlance
