// Tells handles from elements. A handle, such as a mesh or a matrix, is a record that holds arrays
// and is in none. Its members are not counted, since that would cost a probe in nearly every
// function and say nothing about any array.
#pragma once

#include "instrumenter/pass/analysis/arrays/place.h"

#include <llvm/ADT/DenseSet.h>

namespace parlance {

class Handles {
public:
  // The unit indexes, or steps a pointer over, elements of this type.
  void noteElement(clang::QualType type);
  // Whether an access, in `function`, is to a member of a handle.
  bool covers(const Place &place, const clang::FunctionDecl *function) const;

private:
  bool holdsArrays(const clang::RecordDecl *record) const;

  llvm::DenseSet<const clang::Type *> elements;
};

} // namespace parlance
