// Visits all of a function that runs, what nobody wrote too, with the nodes around each.
#pragma once

#include <clang/AST/Decl.h>
#include <clang/AST/Stmt.h>

namespace parlance {

// The innermost is last.
using Parents = llvm::ArrayRef<const clang::Stmt *>;
using NodeVisitor = llvm::function_ref<void(const clang::Stmt *, Parents)>;

// `owner` is a function, or a variable or a field with an initialiser.
void forEachNode(const clang::ValueDecl *owner, NodeVisitor visit);

} // namespace parlance
