// The elements that a library function or a trivial copy takes by reference, and so reads or writes
// during the call.
#pragma once

#include "instrumenter/pass/analysis/calls/library.h"

namespace parlance {

struct TouchedOperand {
  const clang::Expr *lvalue;
  unsigned verbs; // zero where it is not known what the library does
  unsigned parts; // of which it touches one
};

std::vector<TouchedOperand> touchedOperands(const Invocation &call);

} // namespace parlance
