// Sorts a function's probes into groups.
//
// Probes of one block share a counter, and probes in one array share a captured address. Each
// pair of the two that is in use is a group, with a slot of its own.
#pragma once

#include "instrumenter/pass/emit/clone_writer.h"

namespace parlance {

struct KeyedProbe {
  ProbeKey key;
  Probe probe;
};

// The probes that one slot counts. The first is the one that gets the code.
using ProbeGroup = std::vector<const KeyedProbe *>;

// Those that need an address come first.
std::vector<KeyedProbe> probesOf(const Plan &plan);
bool canCount(const Probe &probe);
// Whether a count that needs no address can be read off this one.
bool canShareSlot(const Probe &probe);
// Of the probes that can be counted, by the start of their counting loop; zero for those with none.
std::map<unsigned, std::vector<ProbeGroup>> groupsByLoop(const std::vector<KeyedProbe> &probes);

// Probes with equal names share the counter, or the address.
std::string counterName(const KeyedProbe &keyed);
std::string addressName(const KeyedProbe &keyed);

std::vector<ProbeInstance> instancesOf(const ProbeGroup &group);

} // namespace parlance
