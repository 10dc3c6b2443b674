// Names each probe's counter and address, and groups the probes by those names.
#include "instrumenter/pass/emit/probe_groups.h"

#include "format/probes.h"

using std::string;
using std::to_string;

namespace parlance {
namespace {

string unique(const KeyedProbe &keyed) {
  return "#" + to_string(keyed.key.span.begin) + "-" + to_string(keyed.key.span.end) + "." +
         to_string(keyed.key.part);
}

string groupName(const KeyedProbe &keyed) {
  return counterName(keyed) + " " + addressName(keyed) +
         (keyed.probe.countingLoop ? "" : to_string(keyed.probe.traits));
}

} // namespace

std::vector<KeyedProbe> probesOf(const Plan &plan) {
  std::vector<KeyedProbe> probes;
  probes.reserve(plan.probes.size());
  for (const auto &[key, probe] : plan.probes) probes.push_back({key, probe});
  std::stable_partition(probes.begin(), probes.end(),
                        [](const KeyedProbe &keyed) { return keyed.probe.needsAddress(); });
  return probes;
}

// A size that differs between instantiations has to travel with the element's address.
bool canCount(const Probe &probe) {
  return probe.insertion.kind != Insertion::None &&
         (!probe.site.sizeVaries || (probe.needsAddress() && probe.addressIsElement));
}

// The runtime takes the top bits of an address for a size, and a pointer that is only handed over
// may have any, as `RTLD_NEXT` does.
bool canShareSlot(const Probe &probe) {
  return !probe.site.sizeVaries && !(probe.site.verbs & VERB_HANDS_OVER);
}

// A count that needs no address is read off an access that runs equally often, if there is one:
// the runtime records that whether or not it finds an array.
std::map<unsigned, std::vector<ProbeGroup>> groupsByLoop(const std::vector<KeyedProbe> &probes) {
  std::map<unsigned, std::vector<ProbeGroup>> byLoop;
  std::map<std::pair<unsigned, string>, string> sharedSlots;
  std::map<std::pair<unsigned, string>, size_t> indices;
  for (const KeyedProbe &keyed : probes) {
    const Probe &probe = keyed.probe;
    if (!canCount(probe)) continue;
    string name = groupName(keyed);
    std::pair<unsigned, string> counter{probe.countingLoop, counterName(keyed)};
    if (probe.needsAddress() && canShareSlot(probe)) sharedSlots.try_emplace(counter, name);
    if (!probe.needsAddress() && !probe.traits && sharedSlots.count(counter))
      name = sharedSlots[counter];
    std::vector<ProbeGroup> &groups = byLoop[probe.countingLoop];
    auto [index, added] = indices.try_emplace({probe.countingLoop, name}, groups.size());
    if (added) groups.emplace_back();
    groups[index->second].push_back(&keyed);
  }
  return byLoop;
}

string counterName(const KeyedProbe &keyed) {
  const Probe &probe = keyed.probe;
  bool alone = !probe.amount.empty() || probe.insertion.kind == Insertion::After ||
               (probe.traits & __parlance_trait_once_per_team) ||
               (probe.role == Probe::Entries && probe.insertion.span.begin == probe.countingLoop);
  return alone ? unique(keyed) : probe.block;
}

string addressName(const KeyedProbe &keyed) {
  const Probe &probe = keyed.probe;
  return !probe.needsAddress() ? "" : probe.site.sizeVaries ? unique(keyed) : "@" + probe.key;
}

std::vector<ProbeInstance> instancesOf(const ProbeGroup &group) {
  std::vector<ProbeInstance> instances;
  for (const KeyedProbe *keyed : group) instances.push_back({keyed->key, keyed->probe});
  return instances;
}

} // namespace parlance
