// Describes the structs that a unit accesses, so that advice can rewrite their declarations.
#pragma once

#include "instrumenter/pass/functions.h"
#include "instrumenter/pass/table_builder.h"

namespace parlance {

std::vector<Layout> layoutsOf(clang::ASTContext &context, const Expansion &expansion,
                              const UnitOutline &unit);

} // namespace parlance
