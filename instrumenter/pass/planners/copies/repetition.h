// Says whether a statement's text can be written twice, as a clean and a probed copy, and whether
// its work is bounded, so that one check can choose for all of it.
#pragma once

#include "instrumenter/pass/plan/plan.h"
#include "instrumenter/pass/source/spelling.h"

namespace parlance {

// Whatever may exist only once rules a second copy out: a static local, a lambda's or a local
// class's type, a label in assembly or one whose address is taken, an OpenMP construct.
Body describeBody(const clang::Stmt *body, unsigned scope, const Spelling &spelling);
// For a function's body, whose copies are functions of their own or lie side by side in it.
bool canRepeatFunction(const clang::FunctionDecl *function);
bool isInterpreter(const clang::Stmt *body);
// From a constant up to a small one.
bool isBoundedLoop(const clang::Stmt *loop, const Spelling &spelling);

} // namespace parlance
