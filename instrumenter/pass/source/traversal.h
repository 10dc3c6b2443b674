// Visits the nodes of the syntax tree that run.
#pragma once

#include <clang/AST/Decl.h>
#include <clang/AST/Stmt.h>
#include <llvm/ADT/DenseSet.h>

namespace parlance {

using NodeSet = llvm::DenseSet<const clang::Stmt *>;

// Children that run when the node does: not a lambda's body, nor the operand of `sizeof`.
llvm::SmallVector<const clang::Stmt *, 4> evaluatedChildren(const clang::Stmt *node);
// Whether the node, or any of those below it, passes the test.
bool anyNode(const clang::Stmt *node, llvm::function_ref<bool(const clang::Stmt *)> test);

// None, for a node that is no declaration.
llvm::SmallVector<const clang::VarDecl *, 2> variablesDeclaredBy(const clang::Stmt *node);

// The innermost is last.
using Parents = llvm::ArrayRef<const clang::Stmt *>;
using NodeVisitor = llvm::function_ref<void(const clang::Stmt *, Parents)>;

// Visits what nobody wrote too, with the nodes around each.
// `owner` is a function, or a variable or a field with an initialiser.
void forEachNode(const clang::ValueDecl *owner, NodeVisitor visit);

} // namespace parlance
