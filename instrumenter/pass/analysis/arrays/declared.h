// The arrays that a variable holds: itself, or the array members of a record.
#pragma once

#include "instrumenter/pass/plan/plan.h"
#include "instrumenter/pass/source/spelling.h"

namespace parlance {

std::vector<Declared> arraysIn(const clang::VarDecl *variable, const Spelling &spelling);

inline DeclaredKey keyOf(const Declared &array) { return {array.offset, array.name}; }

// Whether the end of the unit may take a static variable's address, with no effect on linking.
bool canBeListed(const clang::VarDecl *variable);

} // namespace parlance
