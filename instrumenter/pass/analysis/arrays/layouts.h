// Describes the structs that a unit accesses, so that advice can rewrite their declarations.
#pragma once

#include "instrumenter/pass/plan/unit_planner.h"
#include "instrumenter/tables/table_builder.h"

namespace parlance {

std::vector<Layout> layoutsOf(clang::ASTContext &context, const Expansion &expansion,
                              const UnitPlan &unit);

} // namespace parlance
