// Says whether a function's text can be written a second time under another name, and how a call
// is redirected to that clone.
//
// A clone must behave as its original does. Whatever could tell the two apart rules it out: a
// static local, an attribute, a friendship. A symbol that another library may replace is called as
// it is.
#pragma once

#include "instrumenter/pass/analysis/calls/library.h"
#include "instrumenter/pass/plan/plan.h"
#include "instrumenter/pass/source/spelling.h"

#include <optional>

namespace parlance {

// Whether the unit is built so that it is safe to redirect calls, and worth it.
bool wantsRedirections(const Expansion &expansion);
// `function` is a definition.
bool canForceInlining(const clang::FunctionDecl *function, const clang::FunctionDecl *definition,
                      const Spelling &spelling);
std::optional<ClonePlan> planClone(const clang::FunctionDecl *function, const Spelling &spelling);
std::optional<Redirection> redirect(const Invocation &call, const Spelling &spelling);

} // namespace parlance
