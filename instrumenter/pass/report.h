// Gives totals their gates, and writes the code that reports them when a host ends.
#pragma once

#include "instrumenter/pass/guests.h"

namespace parlance {

// Adds the gate of probes that run equally often in one array. If they measure a stride, the gate
// after it is for that.
unsigned addGates(const std::vector<Lodger> &tally, TableBuilder &table);
std::string reportOf(const std::vector<Lodger> &lodgers, const std::string &work,
                     TableBuilder &table);

} // namespace parlance
