// Finds an accessor's result, and the arguments behind its parameters.
#include "instrumenter/pass/analysis/calls/accessor.h"

#include "instrumenter/pass/analysis/arrays/place.h"

using namespace clang;

namespace parlance {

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

} // namespace parlance
