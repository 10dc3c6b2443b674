// Groups a host's probes into tallies, and its tallies into requests.
#include "instrumenter/pass/emit/flush.h"

#include "format/probes.h"
#include "instrumenter/pass/emit/probe_groups.h"

#include <llvm/ADT/MapVector.h>

using std::string;
using std::to_string;

namespace parlance {
namespace {

string stridesOf(const std::vector<Lodger> &tally) {
  auto strided = llvm::find_if(tally, [](const Lodger &one) { return !one.strides.empty(); });
  return strided == tally.end() ? "" : strided->strides;
}

// The probe's scope as its host sees it. A scope has room for one slot of each role.
unsigned scopeOf(const Lodger &lodger, TableBuilder &table) {
  if (lodger.via.empty()) return lodger.probe.scope;
  unsigned scope = lodger.via.front();
  for (unsigned callee : llvm::drop_begin(lodger.via)) scope = table.calledScope(scope, callee);
  return lodger.probe.role == Probe::Access ? table.calledScope(scope, lodger.probe.scope)
                                            : table.addCalledScope(scope, lodger.probe.scope);
}

// A count that needs no address is read off an access that runs equally often, if there is one.
llvm::SmallVector<std::vector<Lodger>> talliesOf(const std::vector<Lodger> &lodgers) {
  llvm::MapVector<string, std::vector<Lodger>, std::map<string, unsigned>> tallies;
  std::map<string, string> carriers;
  auto nameOf = [](const Lodger &lodger) { return lodger.count + " " + lodger.address; };
  auto add = [&](string name, const Lodger &lodger) {
    string strides = stridesOf(tallies[name]);
    if (!strides.empty() && !lodger.strides.empty() && strides != lodger.strides)
      name += lodger.strides;
    tallies[name].push_back(lodger);
  };
  for (const Lodger &lodger : lodgers) {
    if (lodger.address.empty()) continue;
    add(nameOf(lodger), lodger);
    if (canCarry(lodger.probe)) carriers.try_emplace(lodger.count, nameOf(lodger));
  }
  for (const Lodger &lodger : lodgers) {
    bool rides = !lodger.probe.traits && carriers.count(lodger.count);
    if (lodger.address.empty()) add(rides ? carriers[lodger.count] : nameOf(lodger), lodger);
  }
  return llvm::to_vector_of<std::vector<Lodger>>(llvm::make_second_range(tallies));
}

} // namespace

unsigned addSlots(const std::vector<Lodger> &tally, TableBuilder &table) {
  unsigned slot = table.addSlot(0);
  unsigned strideSlot = stridesOf(tally).empty() ? TABLE_NONE : table.addSlot(0);
  // A mean address is not where the run of addresses ends.
  const Probe &first = tally.front().probe;
  if (first.addressAtHost.empty() && std::abs(first.site.stride) < 2048)
    table.addTraits(slot, uint64_t(first.site.stride & 0xfff) << __parlance_trait_stride_shift);
  for (const Lodger &lodger : tally) {
    const Probe &probe = lodger.probe;
    unsigned scope = scopeOf(lodger, table);
    table.addTraits(slot, probe.traits |
                              (probe.site.verbs & VERB_READS ? __parlance_trait_reads : 0) |
                              (probe.site.verbs & VERB_WRITES ? __parlance_trait_writes : 0));
    if (probe.role == Probe::Entries) table.scope(scope).entries_slot = slot;
    if (probe.role == Probe::Iterations) table.scope(scope).iterations_slot = slot;
    if (probe.role == Probe::Access)
      table.addSite(probe.site, scope, lodger.key.span.begin, slot,
                    lodger.strides.empty() ? TABLE_NONE : strideSlot);
  }
  return slot;
}

string reportOf(const std::vector<Lodger> &lodgers, const string &work, TableBuilder &table) {
  unsigned firstSlot = table.traits().size();
  std::vector<string> puts;
  for (const std::vector<Lodger> &tally : talliesOf(lodgers)) {
    addSlots(tally, table);
    const Lodger &first = tally.front();
    puts.push_back((first.address.empty() ? "0" : first.address) + "," + first.count);
    if (!stridesOf(tally).empty()) puts.push_back("0," + stridesOf(tally));
  }
  string report;
  for (size_t first = 0; first < puts.size(); first += __parlance_max_tallies) {
    size_t count = std::min<size_t>(__parlance_max_tallies, puts.size() - first);
    unsigned slot = firstSlot + first;
    report += "if(__builtin_expect(__parlance_due(" + to_string(slot) + "," + work + "),0)){";
    for (size_t i = 0; i < count; i++) {
      report += "__parlance_put(" + to_string(i) + "," + puts[first + i] + ");";
      table.addTraits(slot, table.traits()[slot + i] & __parlance_trait_never_throttle);
    }
    report += "__parlance_send(" + to_string(slot) + "," + to_string(count) + "," + work + ");}";
  }
  return report;
}

} // namespace parlance
