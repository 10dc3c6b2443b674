// Says how a function can hand its arguments on to its probed clone. The original then stays as
// small as it was, and so does its frame.
#pragma once

#include "instrumenter/pass/plan/plan.h"
#include "instrumenter/pass/source/spelling.h"

namespace parlance {

// `written` is the definition whose text `function` has. Empty where that could be noticed.
std::optional<ClonePlan::Forwarding> planForwarding(const clang::FunctionDecl *function,
                                                    const clang::FunctionDecl *written,
                                                    const ClonePlan &clonePlan,
                                                    const Spelling &spelling);

} // namespace parlance
