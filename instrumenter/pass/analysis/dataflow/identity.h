// Decides whether an access stays in one array for as long as some code runs, and whether two
// accesses are in the same one. That is what lets a loop count in a register and look its array
// up once.
#pragma once

#include "instrumenter/pass/analysis/dataflow/effects.h"
#include "instrumenter/pass/analysis/dataflow/locals.h"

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

  // What it takes from the function's callers.
  struct Input {
    int index;
    enum Use { Pointee, Around, Address, Value } use;
  };
  std::vector<Input> inputs;

  bool survives(const Effects &effects) const;
  // The input that points straight into the array, if one does.
  int soleInput() const;
};

// The array that `source` (see Place) leads to, if it is the same throughout code with these
// effects. Where that code is `loop`, pointers that it assigns are traced to their own source.
std::optional<Identity> identify(const clang::Expr *source, const Effects &effects,
                                 const Locals &locals, const clang::Stmt *loop = nullptr);
// The same for an array that the callee of `call` stays in.
std::optional<Identity> identifyAcross(const Invocation &call, const Identity &inCallee,
                                       const Effects &effects, const Locals &locals,
                                       const clang::Stmt *loop);

} // namespace parlance
