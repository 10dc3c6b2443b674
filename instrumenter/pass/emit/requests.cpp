// Gathers probe groups into as few requests as it can.
#include "instrumenter/pass/emit/requests.h"

#include "format/probes.h"

using std::string;
using std::to_string;

namespace parlance {
namespace {

// The probe's scope as its counting loop sees it. A scope has room for one slot of each role.
unsigned scopeOf(const ProbeInstance &probe, TableBuilder &table) {
  if (probe.via.empty()) return probe.scope;
  unsigned scope = probe.via.front();
  for (unsigned callee : llvm::drop_begin(probe.via)) scope = table.calledScope(scope, callee);
  return probe.role == Probe::Access ? table.calledScope(scope, probe.scope)
                                     : table.addCalledScope(scope, probe.scope);
}

// If the group measures a stride, the slot after its own is for that.
unsigned addSlots(const ProbeGroup &group, TableBuilder &table) {
  unsigned slot = table.addSlot(0);
  unsigned strideSlot = stridesOf(group).empty() ? TABLE_NONE : table.addSlot(0);
  // A mean address is not where the run of addresses ends.
  const Probe &first = group.front();
  if (first.baseAtLoop.empty() && std::abs(first.site.stride) < 2048)
    table.addTraits(slot, uint64_t(first.site.stride & 0xfff) << __parlance_trait_stride_shift);
  for (const ProbeInstance &probe : group) {
    unsigned scope = scopeOf(probe, table);
    table.addTraits(slot, probe.traits |
                              (probe.site.verbs & VERB_READS ? __parlance_trait_reads : 0) |
                              (probe.site.verbs & VERB_WRITES ? __parlance_trait_writes : 0));
    if (probe.role == Probe::Entries) table.scope(scope).entries_slot = slot;
    if (probe.role == Probe::Iterations) table.scope(scope).iterations_slot = slot;
    if (probe.role == Probe::Access)
      table.addSite(probe.site, scope, probe.key.span.begin, slot,
                    probe.strides.empty() ? TABLE_NONE : strideSlot);
  }
  return slot;
}

bool isPlain(const Probe &probe) {
  return !probe.ignoresChecks && probe.amount.empty() &&
         (probe.insertion.kind == Insertion::Value || probe.insertion.kind == Insertion::Statement);
}

// Whether the probe can fire early, with the one that leads its batch.
bool canJoin(const Probe &probe, const Probe &leader) {
  return isPlain(probe) &&
         (!probe.needsAddress() || probe.steadySince <= leader.insertion.span.begin);
}

void writeAlone(const ProbeGroup &group, const Checks &checks, Inserter &inserter,
                TableBuilder &table) {
  const Probe &probe = group.front();
  string slot = to_string(addSlots(group, table));
  string weight = checks.weightOf(probe).orZero();
  auto touch = [&](const string &address) {
    return probe.amount.empty() ? "__parlance_touch(" + slot + "," + address + "," + weight + ")"
                                : "__parlance_touch_many(" + slot + "," + address + "," +
                                      probe.amount + "," + weight + ")";
  };
  if (!probe.needsAddress())
    inserter.run(probe, touch("0"));
  else
    inserter.takeAddress(probe, "pass", slot + "," + weight, touch);
}

string isWanted(const string &slot, const Weight &weight) {
  return "__builtin_expect(" + (weight.guard.empty() ? "" : weight.guard + "&&") +
         "__parlance_is_open(" + slot + "),0)";
}

void writeBatch(const std::vector<ProbeGroup> &batch, const Checks &checks, Inserter &inserter,
                TableBuilder &table) {
  if (batch.size() == 1) return writeAlone(batch.front(), checks, inserter, table);
  string slot = to_string(table.traits().size()), puts;
  for (auto [index, group] : llvm::enumerate(batch)) {
    const Probe &probe = group.front();
    addSlots(group, table);
    puts += "__parlance_put(" + to_string(index) + "," +
            (probe.needsAddress() ? inserter.addressOf(probe, probe.address) : "0") + ",1),";
  }
  Weight weight = checks.weightOf(batch.front().front());
  inserter.run(batch.front().front(), isWanted(slot, weight) + "?(" + puts + "__parlance_send(" +
                                          slot + "," + to_string(batch.size()) + "," +
                                          weight.value + ")):0");
}

} // namespace

string flushOf(const Instances &instances, const Weight &weight, TableBuilder &table) {
  unsigned firstSlot = table.traits().size();
  std::vector<string> puts;
  for (const ProbeGroup &group : groupsOf(instances)) {
    addSlots(group, table);
    const ProbeInstance &first = group.front();
    puts.push_back((first.captured.empty() ? "0" : first.captured) + "," + first.count);
    if (!stridesOf(group).empty()) puts.push_back("0," + stridesOf(group));
  }
  string flush;
  for (size_t first = 0; first < puts.size(); first += __parlance_max_tallies) {
    size_t count = std::min<size_t>(__parlance_max_tallies, puts.size() - first);
    string slot = to_string(firstSlot + first);
    flush += "if(" + isWanted(slot, weight) + "){";
    for (size_t i = 0; i < count; i++)
      flush += "__parlance_put(" + to_string(i) + "," + puts[first + i] + ");";
    flush += "__parlance_send(" + slot + "," + to_string(count) + "," + weight.value + ");}";
  }
  return flush;
}

// The groups of one block share a request, as far as their addresses are known.
void writeInline(const Instances &instances, const Checks &checks, Inserter &inserter,
                 TableBuilder &table) {
  std::vector<ProbeGroup> groups = groupsOf(instances);
  llvm::stable_sort(groups, [](const ProbeGroup &a, const ProbeGroup &b) {
    return a.front().insertion.span.begin < b.front().insertion.span.begin;
  });
  std::vector<std::vector<ProbeGroup>> batches;
  std::map<string, size_t> latest; // by block
  for (ProbeGroup &group : groups) {
    const Probe &probe = group.front();
    auto open = latest.find(probe.block);
    bool joins = open != latest.end() && batches[open->second].size() < __parlance_max_tallies &&
                 canJoin(probe, batches[open->second].front().front());
    if (!joins && isPlain(probe)) latest[probe.block] = batches.size();
    (joins ? batches[open->second] : batches.emplace_back()).push_back(std::move(group));
  }
  for (const std::vector<ProbeGroup> &batch : batches) writeBatch(batch, checks, inserter, table);
}

} // namespace parlance
