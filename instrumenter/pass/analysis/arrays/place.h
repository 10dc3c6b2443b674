// Takes an lvalue apart into the array that it lies in and the field that it names.
#pragma once

#include <clang/AST/Expr.h>
#include <optional>
#include <string>

namespace parlance {

struct Place {
  // Empty for an lvalue that is no element of anything, such as a plain variable.
  static std::optional<Place> of(const clang::Expr *lvalue);

  // Exactly one of these says which array: a variable that holds it, or an expression that leads
  // to it. That is a pointer, a reference variable, or a call that returns a reference.
  const clang::DeclRefExpr *declared = nullptr;
  const clang::Expr *source = nullptr;

  // Members between the declared variable and the array in it, such as `.cells`.
  std::string member;
  // `.cells` in `tile->cells[i]`. Where the record is a variable, that is an array of its own.
  std::string memberArray;
  std::string field;
  // From the outermost inwards.
  std::vector<const clang::FieldDecl *> fields;
  clang::QualType elementType;
  // The element, with all its subscripts and none of its fields.
  const clang::Expr *element = nullptr;
  // The last subscript's index, else the pointer: a value, before which a comma can go.
  const clang::Expr *operand = nullptr;
  // A union, a packed record or a typedef's attribute would not survive a pointer to the element.
  bool fragile = false;
  bool indexed = false;
};

// How the programmer would write where something is kept: `mesh.height`, `rows[]`.
struct Path {
  // Of an lvalue, or of the variable that a pointer came from.
  static std::optional<Path> of(const clang::Expr *expression);

  const clang::VarDecl *root = nullptr; // null for `this`
  std::string steps;
  bool dereferences = false;

  std::string name() const;
};

// What the source calls the array to which an expression leads; empty if it has no name.
std::string arrayNameOf(const clang::Expr *source);

// An object whose only pointer is to a scalar variable is no array.
bool pointsToPlainVariable(const clang::Expr *pointer);

} // namespace parlance
