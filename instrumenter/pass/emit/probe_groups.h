// Sorts a function's probes into tallies.
//
// Probes of one block share a counter, and probes in one array share a captured address. Each
// pair of the two that is in use is a tally, with a slot of its own.
#pragma once

#include "instrumenter/pass/emit/clone_writer.h"

namespace parlance {

struct Member {
  ProbeKey key;
  Probe probe;
};

// The probes that one slot counts. The first is the one that gets the code.
using Tally = std::vector<const Member *>;

// Those that need an address come first.
std::vector<Member> membersOf(const Outline &outline);
bool canCount(const Probe &probe);
// Whether a count that needs no address can be read off this one.
bool canCarry(const Probe &probe);
// Of the members that can be counted, by the start of their host; zero for those with none.
std::map<unsigned, std::vector<Tally>> talliesByHost(const std::vector<Member> &members);

// Members with equal names share the counter, or the address.
std::string counterName(const Member &member);
std::string addressName(const Member &member);

std::vector<Lodger> lodgersOf(const Tally &tally);

} // namespace parlance
