// The lvalues that an operator or a call reads or writes.
#pragma once

#include "format/table.h"
#include "instrumenter/pass/analysis/calls/library.h"

namespace parlance {

struct TouchedOperand {
  const clang::Expr *lvalue;
  unsigned verbs;     // zero where it is not known what the library does
  unsigned parts = 1; // of which it touches one
};

// Of a load, an assignment or a step. For any other node, its lvalue is null.
TouchedOperand accessBy(const clang::Stmt *node);
// Those that a library function or a trivial copy takes by reference.
std::vector<TouchedOperand> touchedOperands(const Invocation &call);

} // namespace parlance
