// Judges each operand by how it is bound.
#include "instrumenter/pass/operands.h"

#include "format/table.h"

using namespace clang;

namespace parlance {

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
    bool assigned = operand == call.object && call.operatorKind() == OO_Equal;
    bool read = type.isConstQualified() || operand->isXValue() || isa<CXXConstructExpr>(call.whole);
    touched.push_back({operand, unsigned(assigned ? +VERB_WRITES
                                         : read   ? +VERB_READS
                                                  : VERB_READS | VERB_WRITES)});
  };
  if (call.object) touch(call.object);
  for (const Expr *argument : call.arguments) touch(argument);
  return touched;
}

} // namespace parlance
