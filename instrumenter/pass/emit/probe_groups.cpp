// Names each probe's counter and address, and groups the probes by those names.
#include "instrumenter/pass/emit/probe_groups.h"

#include <llvm/ADT/MapVector.h>

using std::string;
using std::to_string;

namespace parlance {

Instances instancesOf(const Plan &plan) {
  Instances instances;
  for (const auto &[key, probe] : plan.probes) {
    string unique =
        "#" + to_string(key.span.begin) + "-" + to_string(key.span.end) + "." + to_string(key.part);
    bool alone = !probe.amount.empty() || probe.insertion.kind == Insertion::After ||
                 probe.ignoresChecks ||
                 (probe.role == Probe::Entries && probe.insertion.span.begin == probe.countingLoop);
    string count = alone ? unique : probe.block;
    string address = probe.site.sizeVaries ? unique : "@" + probe.array;
    instances.push_back({probe, key, count, probe.needsAddress() ? address : ""});
  }
  std::stable_partition(instances.begin(), instances.end(), std::mem_fn(&Probe::needsAddress));
  return instances;
}

// A count that needs no address is read off an access that runs equally often, if there is one:
// the runtime records that whether or not it finds an array.
std::vector<ProbeGroup> groupsOf(const Instances &instances) {
  llvm::MapVector<string, ProbeGroup, std::map<string, unsigned>> groups;
  std::map<string, string> sharedAddresses; // by count
  auto add = [&](const ProbeInstance &probe, const string &address) {
    string name = probe.count + " " + address, strides = stridesOf(groups[name]);
    if (!strides.empty() && !probe.strides.empty() && strides != probe.strides)
      name += probe.strides;
    groups[name].push_back(probe);
  };
  for (const ProbeInstance &probe : instances) {
    if (probe.captured.empty()) continue;
    add(probe, probe.captured);
    // The runtime takes the top bits of an address for a size, and a pointer that is only handed
    // over may have any, as `RTLD_NEXT` does.
    if (!probe.site.sizeVaries && !(probe.site.verbs & VERB_HANDS_OVER))
      sharedAddresses.try_emplace(probe.count, probe.captured);
  }
  for (const ProbeInstance &probe : instances)
    if (probe.captured.empty()) add(probe, probe.ignoresChecks ? "" : sharedAddresses[probe.count]);
  auto all = llvm::make_second_range(groups);
  return {std::make_move_iterator(all.begin()), std::make_move_iterator(all.end())};
}

string stridesOf(const ProbeGroup &group) {
  auto strided = llvm::find_if(group, [](const auto &probe) { return !probe.strides.empty(); });
  return strided == group.end() ? "" : strided->strides;
}

} // namespace parlance
