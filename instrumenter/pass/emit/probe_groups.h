// Sorts probes into groups.
//
// Probes of one block share a counter, and probes in one array share a captured address. Each
// pair of the two that is in use is a group, with a slot of its own.
#pragma once

#include "instrumenter/pass/plan/plan.h"

namespace parlance {

// A function's own probe, or one that is hoisted out of a clone that it calls.
struct ProbeInstance : Probe {
  ProbeKey key;
  // Its totals: at first only names that say which are shared, and then code. `captured` is empty
  // where no address is needed.
  std::string count, captured, strides;
  std::vector<unsigned> via; // the scopes of the calls that lead to it, outermost first
};

using Instances = std::vector<ProbeInstance>;
// The probes that one slot counts. The first is the one that gets the code.
using ProbeGroup = Instances;

// Those that need an address come first.
Instances instancesOf(const Plan &plan);
std::vector<ProbeGroup> groupsOf(const Instances &instances);
// The total of the stride that the group measures; empty if it measures none.
std::string stridesOf(const ProbeGroup &group);

} // namespace parlance
