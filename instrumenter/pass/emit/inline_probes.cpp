// Gathers the probe groups of a block into as few requests as it can.
#include "instrumenter/pass/emit/inline_probes.h"

#include "format/probes.h"
#include "instrumenter/pass/emit/flush.h"

using std::string;
using std::to_string;

namespace parlance {
namespace {

bool isPlain(const Probe &probe) {
  return !probe.traits && probe.amount.empty() &&
         (probe.insertion.kind == Insertion::Value || probe.insertion.kind == Insertion::Statement);
}

// Whether the probe can fire early, with the one that leads its batch.
bool canJoin(const Probe &probe, const Probe &leader) {
  return probe.block == leader.block && isPlain(probe) &&
         (!probe.needsAddress() || probe.steadySince <= leader.insertion.span.begin);
}

void writeAlone(const ProbeGroup &group, Inserter &inserter, TableBuilder &table) {
  const Probe &probe = group.front()->probe;
  string slot = to_string(addSlots(instancesOf(group), table));
  auto touch = [&](const string &address) {
    return probe.amount.empty()
               ? "__parlance_touch(" + slot + "," + address + ")"
               : "__parlance_touch_many(" + slot + "," + address + "," + probe.amount + ")";
  };
  if (!probe.needsAddress())
    inserter.run(probe, touch("0"));
  else
    inserter.takeAddress(probe, "pass", slot, touch);
}

void writeBatch(const std::vector<const ProbeGroup *> &batch, Inserter &inserter,
                TableBuilder &table) {
  string slot = to_string(table.traits().size()), puts;
  for (auto [index, group] : llvm::enumerate(batch)) {
    const Probe &probe = group->front()->probe;
    addSlots(instancesOf(*group), table);
    puts += "__parlance_put(" + to_string(index) + "," +
            (probe.needsAddress() ? inserter.addressOf(probe, probe.address) : "0") + ",1),";
  }
  inserter.run(batch.front()->front()->probe, "__builtin_expect(__parlance_due(" + slot +
                                                  ",1),0)?(" + puts + "__parlance_send(" + slot +
                                                  "," + to_string(batch.size()) + ",1)):0");
}

} // namespace

// The groups of one block share a check and a request, as far as their addresses are known.
void writeInline(std::vector<ProbeGroup> groups, Inserter &inserter, TableBuilder &table) {
  auto start = [](const ProbeGroup &group) { return group.front()->probe.insertion.span.begin; };
  llvm::stable_sort(groups,
                    [&](const ProbeGroup &a, const ProbeGroup &b) { return start(a) < start(b); });
  std::vector<std::vector<const ProbeGroup *>> batches;
  std::map<string, size_t> latest; // by block
  for (const ProbeGroup &group : groups) {
    const Probe &probe = group.front()->probe;
    auto open = latest.find(probe.block);
    if (open != latest.end() && batches[open->second].size() < __parlance_max_tallies &&
        canJoin(probe, batches[open->second].front()->front()->probe)) {
      batches[open->second].push_back(&group);
      continue;
    }
    if (isPlain(probe)) latest[probe.block] = batches.size();
    batches.push_back({&group});
  }
  for (const std::vector<const ProbeGroup *> &batch : batches)
    if (batch.size() == 1)
      writeAlone(*batch.front(), inserter, table);
    else
      writeBatch(batch, inserter, table);
}

} // namespace parlance
