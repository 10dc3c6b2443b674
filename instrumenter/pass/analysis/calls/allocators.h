// Tells calls that only allocate from those whose library also reads or writes what it allocates.
#pragma once

#include "instrumenter/pass/analysis/calls/library.h"
#include "instrumenter/pass/source/traversal.h"

namespace parlance {

bool isAllocator(const Invocation &call);
bool resizeWrites(const Invocation &call, const clang::ASTContext &context);
// Whether making an object of this type, with no arguments, stores anything but zeroes in it.
bool constructionWrites(clang::QualType type, const clang::ASTContext &context);
// The table_flag bits of a call that stands for all the calls inside it, but for those on where its
// result goes. `counted` holds the calls whose writes have probes.
unsigned allocationFlags(const clang::Expr *call, const NodeSet &counted,
                         const clang::ASTContext &context);

} // namespace parlance
