// Decides whether an access stays in one array for as long as some code runs, and whether two
// accesses are in the same one. That is what lets a loop count in a register and look its array
// up once.
#pragma once

#include "instrumenter/pass/effects.h"
#include "instrumenter/pass/locals.h"

#include <optional>
#include <string>

namespace parlance {

struct Identity {
  // Equal keys mean the same array, for as long as `survives` holds.
  std::string key;
  // The local pointer that alone decides the array, if there is one.
  const clang::VarDecl *pointer = nullptr;

  std::vector<Cell> bases;  // may be stepped
  std::vector<Cell> values; // must not change at all
  bool readsMemory = false;

  bool survives(const Effects &effects) const;
};

// The array that `source` (see Place) leads to, if it is the same throughout code with these
// effects. Where that code is `loop`, pointers that it assigns are traced to their own source.
std::optional<Identity> identify(const clang::Expr *source, const Effects &effects,
                                 const Locals &locals, const clang::Stmt *loop = nullptr);

} // namespace parlance
