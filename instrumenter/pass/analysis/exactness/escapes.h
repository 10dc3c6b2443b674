// Escape analysis: how far the address of an array gets from the variable that first has it.
//
// Code without probes can reach an array only if its address escapes, and another variable can lead
// to it only if it is lent. Whatever is not understood counts as an escape.
#pragma once

#include "instrumenter/pass/analysis/calls/library.h"
#include "instrumenter/pass/source/spelling.h"
#include "instrumenter/pass/source/traversal.h"
#include "instrumenter/tables/entries.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

namespace parlance {

class EscapeAnalysis {
public:
  // `owners` are all the functions and initialisers that get probes. Unless they are the whole
  // unit, its static variables may be named elsewhere.
  EscapeAnalysis(llvm::ArrayRef<const clang::ValueDecl *> owners, bool isWholeUnit);

  // Gives the unit's declared arrays their ADDRESS flags.
  void flagArrays(const Spelling &spelling, Exactness &unit) const;
  // The same flags, of what a call or a `new` gives.
  unsigned ofResult(const clang::Expr *call) const;

private:
  // What an expression is to the array: it holds it (a pointer variable or a container), it is a
  // pointer into it, or it lies in it. After `Done` the address goes no further.
  enum State { Holder, Pointer, Element, Done };
  struct Uses {
    unsigned flags = 0;
    std::vector<const clang::VarDecl *> copies;
  };

  void follow(const clang::Expr *node, State state, Parents parents, Uses &uses);
  State step(const clang::Expr *node, State state, const clang::Expr *parent, Uses &uses);
  State stepOperator(const clang::Expr *node, State state, const clang::BinaryOperator *parent,
                     Uses &uses);
  State stepCall(const clang::Expr *node, State state, const Invocation &call, Uses &uses);
  void spread();

  llvm::DenseSet<const clang::ValueDecl *> probed;
  llvm::MapVector<const clang::VarDecl *, Uses> ofVariables;
  llvm::DenseMap<const clang::Expr *, Uses> ofCalls;
};

} // namespace parlance
