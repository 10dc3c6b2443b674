// Says whether a function's text can be written a second time under another name, and how a call
// is redirected to that clone.
//
// A clone must behave as its original does. Whatever could tell the two apart rules it out: a
// static local, an attribute, a friendship, a symbol that another library may replace.
#pragma once

#include "instrumenter/pass/analysis/calls/library.h"
#include "instrumenter/pass/plan/plan.h"
#include "instrumenter/pass/source/spelling.h"

#include <optional>

namespace parlance {

// Whether the unit is built so that clones are safe, and worth having.
bool wantsClones(const Expansion &expansion);
// `function` is a definition.
std::optional<ClonePlan> planClone(const clang::FunctionDecl *function, const Spelling &spelling);
std::optional<Redirection> redirect(const Invocation &call, const Spelling &spelling);

} // namespace parlance
