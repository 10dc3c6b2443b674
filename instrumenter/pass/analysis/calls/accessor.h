// Lets an analysis look through a call to a function that only computes and returns one thing, and
// tells the expressions that only compute.
#pragma once

#include "instrumenter/pass/analysis/calls/library.h"

namespace parlance {

// While an accessor is looked into, its parameters stand for the caller's arguments.
struct AccessorCall {
  const Invocation *call;
  const AccessorCall *caller;
};

// What a callee of the user's returns, if its body has no branch or loop.
const clang::Expr *returnedBy(const Invocation &call);
// The argument, in the caller's terms, for an expression that names a parameter of `frame`.
const clang::Expr *argumentFor(const clang::Expr *node, const AccessorCall *frame);

// May be written a second time: it has no side effect, calls nothing of the user's, and makes no
// object.
bool isRepeatable(const clang::Stmt *expression);

} // namespace parlance
