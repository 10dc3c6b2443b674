// Puts an instrumented unit together: the prelude, the edited text, and the unit's own data.
#pragma once

#include "instrumenter/pass/planners/unit_planner.h"
#include "instrumenter/tables/table_builder.h"

namespace parlance {

// With `portable`, probes use no inline assembly.
std::string writeUnit(const Expansion &expansion, const UnitPlan &unit, const UnitFacts &facts,
                      bool portable);

} // namespace parlance
