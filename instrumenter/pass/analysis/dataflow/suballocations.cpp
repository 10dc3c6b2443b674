// A pool's allocator returns a pointer, and moves something that outlasts it on by an argument.
// Where its body is in another unit, its name and its result type have to tell.
#include "instrumenter/pass/analysis/dataflow/suballocations.h"

#include "instrumenter/pass/analysis/calls/accessor.h"
#include "instrumenter/pass/analysis/dataflow/effects.h"
#include "instrumenter/pass/analysis/dataflow/locals.h"

using namespace clang;

namespace parlance {
namespace {

// Whether a value is made from a cell, directly or by way of locals. A call may round a size, but
// one that yields a pointer allocates for itself.
bool isMadeFrom(const Stmt *node, Cell cell, bool isSize, const Locals &locals, int hops = 3) {
  const auto *expression = dyn_cast<Expr>(node);
  if (expression && expression->isGLValue() && cellOf(expression) == cell) return true;
  const VarDecl *variable = expression ? variableOf(expression) : nullptr;
  if (variable && hops && variable->hasLocalStorage())
    return llvm::any_of(locals.storesTo(variable), [&](const Store &store) {
      return isMadeFrom(store.value, cell, isSize, locals, hops - 1);
    });
  if (isSize && isa<CallExpr>(node) && !expression->getType()->isIntegerType()) return false;
  return llvm::any_of(evaluatedChildren(node), [&](const Stmt *child) {
    return isMadeFrom(child, cell, isSize, locals, hops);
  });
}

// Whether the function adds the parameter to a cursor from which it also makes its result.
bool advancesBy(const Stmt *body, const ParmVarDecl *parameter, const Locals &locals) {
  return anyNode(body, [&](const Stmt *node) {
    const auto *assignment = dyn_cast<BinaryOperator>(node);
    if (!assignment || !assignment->isAssignmentOp() ||
        !isMadeFrom(assignment->getRHS(), parameter, true, locals))
      return false;
    const VarDecl *variable = variableOf(bare(assignment->getLHS()));
    Cell cursor = cellOf(assignment->getLHS());
    auto returnsCursor = [&](const Store &store) {
      return store.isReturn() && isMadeFrom(store.value, cursor, false, locals);
    };
    return !(variable && variable->hasLocalStorage() && !variable->getType()->isReferenceType()) &&
           (assignment->isCompoundAssignmentOp() ||
            isMadeFrom(assignment->getRHS(), cursor, false, locals)) &&
           llvm::any_of(locals.stores(), returnsCursor);
  });
}

bool soundsLikePool(StringRef name) {
  static const char *const words[] = {"alloc", "pool", "arena", "carve", "bump", "take"};
  return llvm::any_of(words, [&](const char *word) { return name.contains_insensitive(word); });
}

} // namespace

std::string sizeOfSuballocation(const Invocation &call, const Spelling &spelling) {
  if (!call.callee || call.isLibrary() || !call.whole->getType()->isPointerType() ||
      !call.whole->isPRValue())
    return "";
  const FunctionDecl *definition = call.callee;
  const Stmt *body = call.callee->getBody(definition);
  QualType element = call.whole->getType()->getPointeeType();
  bool untyped = element->isVoidType() || element->isCharType();
  if (!body && !(untyped && soundsLikePool(call.name()))) return "";
  std::optional<Locals> locals;
  std::string size;
  for (auto [parameter, argument] : llvm::zip(definition->parameters(), call.arguments)) {
    if (!parameter->getType()->isIntegerType() || parameter->getType()->isBooleanType() ||
        parameter->getName().contains_insensitive("align"))
      continue;
    if (body && !locals) locals.emplace(body);
    if (locals ? !advancesBy(body, parameter, *locals)
               : spelling.sizeOf(parameter->getType()) < sizeof(size_t))
      continue;
    if (!isRepeatable(argument) || spelling.span(argument).empty()) return "";
    size += "(" + spelling.text(argument) + ")*";
  }
  uint64_t unit = untyped ? 1 : spelling.sizeOf(element);
  return size.empty() || !unit ? "" : std::to_string(unit) + "UL*" + size + "1";
}

} // namespace parlance
