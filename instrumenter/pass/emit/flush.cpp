// Groups a counting loop's probes by their totals, and the groups into requests.
#include "instrumenter/pass/emit/flush.h"

#include "format/probes.h"
#include "instrumenter/pass/emit/probe_groups.h"

#include <llvm/ADT/MapVector.h>

using std::string;
using std::to_string;

namespace parlance {
namespace {

string stridesOf(const std::vector<ProbeInstance> &group) {
  auto strided =
      llvm::find_if(group, [](const ProbeInstance &one) { return !one.strides.empty(); });
  return strided == group.end() ? "" : strided->strides;
}

// The probe's scope as its counting loop sees it. A scope has room for one slot of each role.
unsigned scopeOf(const ProbeInstance &instance, TableBuilder &table) {
  if (instance.via.empty()) return instance.probe.scope;
  unsigned scope = instance.via.front();
  for (unsigned callee : llvm::drop_begin(instance.via)) scope = table.calledScope(scope, callee);
  return instance.probe.role == Probe::Access ? table.calledScope(scope, instance.probe.scope)
                                              : table.addCalledScope(scope, instance.probe.scope);
}

// A count that needs no address is read off an access that runs equally often, if there is one.
llvm::SmallVector<std::vector<ProbeInstance>>
groupsOf(const std::vector<ProbeInstance> &instances) {
  llvm::MapVector<string, std::vector<ProbeInstance>, std::map<string, unsigned>> groups;
  std::map<string, string> sharedSlots;
  auto nameOf = [](const ProbeInstance &instance) {
    return instance.count + " " + instance.address;
  };
  auto add = [&](string name, const ProbeInstance &instance) {
    string strides = stridesOf(groups[name]);
    if (!strides.empty() && !instance.strides.empty() && strides != instance.strides)
      name += instance.strides;
    groups[name].push_back(instance);
  };
  for (const ProbeInstance &instance : instances) {
    if (instance.address.empty()) continue;
    add(nameOf(instance), instance);
    if (canShareSlot(instance.probe)) sharedSlots.try_emplace(instance.count, nameOf(instance));
  }
  for (const ProbeInstance &instance : instances) {
    bool shares = !instance.probe.traits && sharedSlots.count(instance.count);
    if (instance.address.empty())
      add(shares ? sharedSlots[instance.count] : nameOf(instance), instance);
  }
  return llvm::to_vector_of<std::vector<ProbeInstance>>(llvm::make_second_range(groups));
}

} // namespace

unsigned addSlots(const std::vector<ProbeInstance> &group, TableBuilder &table) {
  unsigned slot = table.addSlot(0);
  unsigned strideSlot = stridesOf(group).empty() ? TABLE_NONE : table.addSlot(0);
  // A mean address is not where the run of addresses ends.
  const Probe &first = group.front().probe;
  if (first.baseAtLoop.empty() && std::abs(first.site.stride) < 2048)
    table.addTraits(slot, uint64_t(first.site.stride & 0xfff) << __parlance_trait_stride_shift);
  for (const ProbeInstance &instance : group) {
    const Probe &probe = instance.probe;
    unsigned scope = scopeOf(instance, table);
    table.addTraits(slot, probe.traits |
                              (probe.site.verbs & VERB_READS ? __parlance_trait_reads : 0) |
                              (probe.site.verbs & VERB_WRITES ? __parlance_trait_writes : 0));
    if (probe.role == Probe::Entries) table.scope(scope).entries_slot = slot;
    if (probe.role == Probe::Iterations) table.scope(scope).iterations_slot = slot;
    if (probe.role == Probe::Access)
      table.addSite(probe.site, scope, instance.key.span.begin, slot,
                    instance.strides.empty() ? TABLE_NONE : strideSlot);
  }
  return slot;
}

string flushOf(const std::vector<ProbeInstance> &instances, const string &work,
               TableBuilder &table) {
  unsigned firstSlot = table.traits().size();
  std::vector<string> puts;
  for (const std::vector<ProbeInstance> &group : groupsOf(instances)) {
    addSlots(group, table);
    const ProbeInstance &first = group.front();
    puts.push_back((first.address.empty() ? "0" : first.address) + "," + first.count);
    if (!stridesOf(group).empty()) puts.push_back("0," + stridesOf(group));
  }
  string flush;
  for (size_t first = 0; first < puts.size(); first += __parlance_max_tallies) {
    size_t count = std::min<size_t>(__parlance_max_tallies, puts.size() - first);
    unsigned slot = firstSlot + first;
    flush += "if(__builtin_expect(__parlance_due(" + to_string(slot) + "," + work + "),0)){";
    for (size_t i = 0; i < count; i++) {
      flush += "__parlance_put(" + to_string(i) + "," + puts[first + i] + ");";
      table.addTraits(slot, table.traits()[slot + i] & __parlance_trait_never_throttle);
    }
    flush += "__parlance_send(" + to_string(slot) + "," + to_string(count) + "," + work + ");}";
  }
  return flush;
}

} // namespace parlance
