// Gathers the tallies of a block into as few requests as it can.
#include "instrumenter/pass/emit/inline_probes.h"

#include "format/probes.h"
#include "instrumenter/pass/emit/flush.h"

using std::string;
using std::to_string;

namespace parlance {
namespace {

bool isPlain(const Probe &probe) {
  return !probe.traits && probe.amount.empty() &&
         (probe.anchor.kind == Anchor::Value || probe.anchor.kind == Anchor::Statement);
}

// Whether the tally can be reported early, with the one that leads its group.
bool canJoin(const Probe &probe, const Probe &leader) {
  return probe.block == leader.block && isPlain(probe) &&
         (!probe.needsAddress() || probe.steadySince <= leader.anchor.span.begin);
}

void writeAlone(const Tally &tally, Anchors &anchors, TableBuilder &table) {
  const Probe &probe = tally.front()->probe;
  string slot = to_string(addSlots(lodgersOf(tally), table));
  auto touch = [&](const string &address) {
    return probe.amount.empty()
               ? "__parlance_touch(" + slot + "," + address + ")"
               : "__parlance_touch_many(" + slot + "," + address + "," + probe.amount + ")";
  };
  if (!probe.needsAddress())
    anchors.run(probe, touch("0"));
  else
    anchors.takeAddress(probe, "pass", slot, touch);
}

void writeGroup(const std::vector<const Tally *> &group, Anchors &anchors, TableBuilder &table) {
  string slot = to_string(table.traits().size()), puts;
  for (auto [index, tally] : llvm::enumerate(group)) {
    const Probe &probe = tally->front()->probe;
    addSlots(lodgersOf(*tally), table);
    puts += "__parlance_put(" + to_string(index) + "," +
            (probe.needsAddress() ? anchors.addressOf(probe, probe.address) : "0") + ",1),";
  }
  anchors.run(group.front()->front()->probe, "__builtin_expect(__parlance_due(" + slot +
                                                 ",1),0)?(" + puts + "__parlance_send(" + slot +
                                                 "," + to_string(group.size()) + ",1)):0");
}

} // namespace

// The tallies of one block share a check and a request, as far as their addresses are known.
void writeOnTheSpot(std::vector<Tally> tallies, Anchors &anchors, TableBuilder &table) {
  auto start = [](const Tally &tally) { return tally.front()->probe.anchor.span.begin; };
  llvm::stable_sort(tallies, [&](const Tally &a, const Tally &b) { return start(a) < start(b); });
  std::vector<std::vector<const Tally *>> groups;
  std::map<string, size_t> latest; // by block
  for (const Tally &tally : tallies) {
    const Probe &probe = tally.front()->probe;
    auto open = latest.find(probe.block);
    if (open != latest.end() && groups[open->second].size() < __parlance_max_tallies &&
        canJoin(probe, groups[open->second].front()->front()->probe)) {
      groups[open->second].push_back(&tally);
      continue;
    }
    if (isPlain(probe)) latest[probe.block] = groups.size();
    groups.push_back({&tally});
  }
  for (const std::vector<const Tally *> &group : groups)
    if (group.size() == 1)
      writeAlone(*group.front(), anchors, table);
    else
      writeGroup(group, anchors, table);
}

} // namespace parlance
