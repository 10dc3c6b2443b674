// Knows which children of each kind of node are evaluated.
#include "instrumenter/pass/source/traversal.h"

#include "instrumenter/pass/source/spelling.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>

using namespace clang;

namespace parlance {
namespace {

// With those that have no place for a probe.
llvm::SmallVector<const Stmt *, 4> allChildren(const Stmt *node) {
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(node)) return {argument->getExpr()};
  if (const auto *member = dyn_cast<CXXDefaultInitExpr>(node)) return {member->getExpr()};
  if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(node))
    return {rewritten->getSemanticForm()};
  llvm::SmallVector<const Stmt *, 4> children = evaluatedChildren(node);
  if (const auto *copy = dyn_cast<ArrayInitLoopExpr>(node))
    children.push_back(copy->getCommonExpr()->getSourceExpr());
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(node))
    for (const OMPClause *clause : directive->clauses()) {
      llvm::append_range(children, clause->children());
      if (const auto *captured = OMPClauseWithPreInit::get(clause))
        children.push_back(captured->getPreInitStmt());
    }
  return children;
}

void descend(const Stmt *node, std::vector<const Stmt *> &parents, NodeVisitor visit) {
  if (!node) return;
  visit(node, parents);
  parents.push_back(node);
  for (const Stmt *child : allChildren(node)) descend(child, parents, visit);
  parents.pop_back();
}

} // namespace

llvm::SmallVector<const Stmt *, 4> evaluatedChildren(const Stmt *node) {
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr, OffsetOfExpr, ConstantExpr,
          SubstNonTypeTemplateParmExpr, OpaqueValueExpr, PredefinedExpr>(node))
    return {};
  if (const auto *choice = dyn_cast<GenericSelectionExpr>(node)) return {choice->getResultExpr()};
  if (const auto *choice = dyn_cast<ChooseExpr>(node)) return {choice->getChosenSubExpr()};
  if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(node))
    return {rewritten->getLHS(), rewritten->getRHS()};
  if (const auto *suspension = dyn_cast<CoroutineSuspendExpr>(node))
    return {suspension->getOperand()};
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(node)) {
    if (directive->isStandaloneDirective()) return {};
    return {directive->getRawStmt()};
  }
  if (const auto *call = dyn_cast<CallExpr>(node)) {
    StringRef name = plainName(call->getDirectCallee());
    if (name.ends_with("object_size") || name == "__builtin_constant_p" ||
        name == "__builtin_assume" || name == "__builtin_classify_type")
      return {};
  }
  llvm::SmallVector<const Stmt *, 4> children;
  const auto *lambda = dyn_cast<LambdaExpr>(node);
  for (const Stmt *child : node->children())
    if (child && !(lambda && child == lambda->getBody())) children.push_back(child);
  return children;
}

bool anyNode(const Stmt *node, llvm::function_ref<bool(const Stmt *)> test) {
  return test(node) ||
         llvm::any_of(evaluatedChildren(node), [&](const Stmt *c) { return anyNode(c, test); });
}

llvm::SmallVector<const VarDecl *, 2> variablesDeclaredBy(const Stmt *node) {
  llvm::SmallVector<const VarDecl *, 2> variables;
  if (const auto *declarations = dyn_cast_or_null<DeclStmt>(node))
    for (const Decl *declaration : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration)) variables.push_back(variable);
  return variables;
}

void forEachNode(const ValueDecl *owner, NodeVisitor visit) {
  std::vector<const Stmt *> parents;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(owner))
    for (const CXXCtorInitializer *member : constructor->inits())
      descend(member->getInit(), parents, visit);
  if (const auto *field = dyn_cast<FieldDecl>(owner))
    descend(field->getInClassInitializer(), parents, visit);
  else if (const auto *variable = dyn_cast<VarDecl>(owner))
    descend(variable->getAnyInitializer(), parents, visit);
  else
    descend(owner->getBody(), parents, visit);
}

} // namespace parlance
