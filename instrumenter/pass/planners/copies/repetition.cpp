// Looks at all of a statement's text, evaluated or not.
#include "instrumenter/pass/planners/copies/repetition.h"

#include "instrumenter/pass/analysis/dataflow/effects.h"

#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/Version.h>

using namespace clang;

namespace parlance {
namespace {

// With fewer targets, a computed goto is taken for a jump like any other.
constexpr unsigned fewestOpcodes = 8;
constexpr int mostBytesOfRepeatedLocal = 4096;

bool takesLabelAddress(const Stmt *node) { return isa<AddrLabelExpr>(node); }

// Each copy needs its own table of labels.
bool hasOwnIdentity(const Decl *declaration) {
  const auto *variable = dyn_cast<VarDecl>(declaration);
  if (!variable) return isa<CXXRecordDecl>(declaration);
  return variable->isStaticLocal() &&
         !(variable->getInit() && variable->getType().isConstant(variable->getASTContext()) &&
           anyNode(variable->getInit(), takesLabelAddress));
}

// Both copies of a local may be on the stack at once, which a large one might not fit.
bool takesMuchStack(const Decl *declaration) {
  const auto *variable = dyn_cast<VarDecl>(declaration);
  if (!variable || !variable->hasLocalStorage() || variable->isInvalidDecl()) return false;
  QualType type = variable->getType();
  return !type->isDependentType() && !type->isReferenceType() && !type->isIncompleteType() &&
         type->isConstantSizeType() &&
         variable->getASTContext().getTypeSizeInChars(type).getQuantity() >
             mostBytesOfRepeatedLocal;
}

bool mayDefineSymbols(const GCCAsmStmt *assembly) {
#if CLANG_VERSION_MAJOR < 21
  StringRef text = assembly->getAsmString()->getString();
#else
  std::string text = assembly->getAsmString();
#endif
  return text.find_first_of(":.") != std::string::npos;
}

bool canRepeat(const Stmt *node, bool allowsLabelAddresses, std::set<std::string> &labels) {
  if (!node) return true;
  // Clang takes no local label whose declaration is outside the construct that it is in.
  if (const auto *simd = dyn_cast<OMPSimdDirective>(node)) {
    std::set<std::string> inside;
    return canRepeat(simd->getRawStmt(), allowsLabelAddresses, inside) && inside.empty();
  }
  if (isa<LambdaExpr, BlockExpr, OMPExecutableDirective, CoroutineSuspendExpr, MSAsmStmt>(node) ||
      (isa<AddrLabelExpr, IndirectGotoStmt>(node) && !allowsLabelAddresses))
    return false;
  if (const auto *assembly = dyn_cast<GCCAsmStmt>(node); assembly && mayDefineSymbols(assembly))
    return false;
  if (const auto *declarations = dyn_cast<DeclStmt>(node);
      declarations && (llvm::any_of(declarations->decls(), hasOwnIdentity) ||
                       llvm::any_of(declarations->decls(), takesMuchStack)))
    return false;
  if (const auto *label = dyn_cast<LabelStmt>(node)) labels.insert(label->getName());
  return llvm::all_of(node->children(), [&](const Stmt *child) {
    return canRepeat(child, allowsLabelAddresses, labels);
  });
}

// gcc builds a local in the place of the result only if every `return` names it.
bool returnsLocalInPlace(const Stmt *node) {
  const auto *result = dyn_cast<ReturnStmt>(node);
  const VarDecl *local = result ? result->getNRVOCandidate() : nullptr;
  return local && !local->getType().isTriviallyCopyableType(local->getASTContext());
}

} // namespace

Body describeBody(const Stmt *body, unsigned scope, const Spelling &spelling) {
  Body described{spelling.statement(body), scope};
  described.canRepeat = !described.span.empty() && canRepeat(body, false, described.labels);
  return described;
}

bool canRepeatFunction(const FunctionDecl *function) {
  const Stmt *body = function->getBody();
  std::set<std::string> labels;
  return canRepeat(body, isInterpreter(body), labels) && !anyNode(body, returnsLocalInPlace);
}

bool isInterpreter(const Stmt *body) {
  unsigned addresses = 0;
  return anyNode(body, [&](const Stmt *node) {
    return takesLabelAddress(node) && ++addresses == fewestOpcodes;
  });
}

bool isBoundedLoop(const Stmt *loop, const Spelling &spelling) {
  if (!isShort(loop, spelling)) return false;
  const auto *counted = cast<ForStmt>(loop);
  const auto *assignment = dyn_cast_or_null<BinaryOperator>(counted->getInit());
  const Expr *first = assignment ? assignment->getRHS() : nullptr;
  if (counted->getInit())
    for (const VarDecl *variable : variablesDeclaredBy(counted->getInit()))
      first = variable->getInit();
  Expr::EvalResult value;
  return first && counted->getInc() && first->EvaluateAsInt(value, spelling.context) &&
         value.Val.getInt().abs().getLimitedValue() <= 32 &&
         cast<BinaryOperator>(counted->getCond())->isComparisonOp();
}

} // namespace parlance
