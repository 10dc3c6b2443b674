// Gives totals their slots, and writes the code that reports them when a host ends.
#pragma once

#include "instrumenter/pass/emit/clone_writer.h"

namespace parlance {

// Adds the slot of probes that run equally often in one array. If they measure a stride, the slot
// after it is for that.
unsigned addSlots(const std::vector<Lodger> &tally, TableBuilder &table);
std::string reportOf(const std::vector<Lodger> &lodgers, const std::string &work,
                     TableBuilder &table);

} // namespace parlance
