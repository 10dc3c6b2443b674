// Adds to a node's evaluated children those that have no place for a probe.
#include "instrumenter/pass/source/traversal.h"

#include "instrumenter/pass/analysis/dataflow/effects.h"

#include <clang/AST/StmtOpenMP.h>

using namespace clang;

namespace parlance {
namespace {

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
