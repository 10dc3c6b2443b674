// Gives totals their slots, and writes the code that flushes them when a counting loop ends.
#pragma once

#include "instrumenter/pass/emit/clone_writer.h"

namespace parlance {

// Adds the slot of probes that run equally often in one array. If they measure a stride, the slot
// after it is for that.
unsigned addSlots(const std::vector<ProbeInstance> &group, TableBuilder &table);
std::string flushOf(const std::vector<ProbeInstance> &instances, const std::string &work,
                    TableBuilder &table);

} // namespace parlance
