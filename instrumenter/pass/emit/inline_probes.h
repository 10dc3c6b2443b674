// Writes the probes that no loop can host, and that report on the spot.
#pragma once

#include "instrumenter/pass/emit/inserter.h"
#include "instrumenter/pass/emit/probe_groups.h"

namespace parlance {

void writeOnTheSpot(std::vector<Tally> tallies, Anchors &anchors, TableBuilder &table);

} // namespace parlance
