// Where the nodes of Clang's tree are in the expansion, and what programmers call them.
#pragma once

#include "instrumenter/pass/source/expansion.h"
#include "instrumenter/tables/entries.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

namespace parlance {

class Spelling {
public:
  Spelling(clang::ASTContext &context, const Expansion &expansion)
      : context(context), expansion(expansion) {}

  // Empty for text that is not the user's to edit.
  Span span(clang::SourceRange range) const;
  Span span(const clang::Stmt *node) const { return span(node->getSourceRange()); }
  // With its loop pragmas and its semicolon.
  Span statement(const clang::Stmt *node) const;
  unsigned offset(clang::SourceLocation location) const;
  std::string text(const clang::Stmt *node) const { return expansion.flatten(span(node)); }

  std::string typeName(clang::QualType type) const;
  // Zero for a type that has no constant size.
  uint64_t sizeOf(clang::QualType type) const;
  ElementType elementType(clang::QualType type) const { return {typeName(type), sizeOf(type)}; }

  clang::ASTContext &context;
  const Expansion &expansion;

private:
  unsigned endOf(const clang::Stmt *node) const;
};

bool isUsers(const clang::Decl *declaration);
// `Grid::fill`: without parameters, template arguments or unnamed namespaces.
std::string shortName(const clang::NamedDecl *declaration);
// A function's or a class's bare name; empty for operators and constructors.
llvm::StringRef plainName(const clang::NamedDecl *declaration);
// The variable that an expression names, a static member too.
const clang::VarDecl *variableOf(const clang::Expr *expression);
// `x`, for an expression that is `&x`; else null.
const clang::Expr *addressedBy(const clang::Expr *expression);
// Strips all that leaves an expression's value and object as they are.
const clang::Expr *bare(const clang::Expr *expression);

} // namespace parlance
