// Gives probe groups their slots, and writes the code that sends their totals to the runtime.
#pragma once

#include "instrumenter/pass/emit/inserter.h"
#include "instrumenter/pass/emit/probe_groups.h"

namespace parlance {

// The statements that end a counting loop.
std::string flushOf(const Instances &instances, const Weight &weight, TableBuilder &table);
// For the probes that no loop can count, which make their own requests.
void writeInline(const Instances &instances, const Checks &checks, Inserter &inserter,
                 TableBuilder &table);

} // namespace parlance
