// The arrays that a variable holds: itself, or the array members of a record.
#pragma once

#include "instrumenter/pass/source/spelling.h"
#include "instrumenter/tables/entries.h"

namespace parlance {

struct Declared : Array {
  std::string expression; // names it after its declaration, or at the end of the unit
};

std::vector<Declared> arraysIn(const clang::VarDecl *variable, const Spelling &spelling);

// Whether the end of the unit may take a static variable's address, with no effect on linking.
bool canBeListed(const clang::VarDecl *variable);

} // namespace parlance
