// Writes the inline probes: those that no loop can count, and that make their own requests.
#pragma once

#include "instrumenter/pass/emit/inserter.h"
#include "instrumenter/pass/emit/probe_groups.h"

namespace parlance {

void writeInline(std::vector<ProbeGroup> groups, Inserter &inserter, TableBuilder &table);

} // namespace parlance
