// Decides which calls are hoisted once all instantiations are known, and writes each clone at its
// first use, after the text of its original.
#include "instrumenter/pass/emit/clone_writer.h"

#include <llvm/ADT/STLExtras.h>

using std::string;

namespace parlance {
namespace {

// Past these, the counters cost a caller more than the requests that they save.
constexpr unsigned mostAccumulators = 96, mostHoistedProbes = 2000;
// Compilers inline a function of this size on their own.
constexpr unsigned mostNodesOfSmall = 80;

string fill(string pattern, const string &name, const string &accumulators) {
  substitute(pattern, "$", accumulators);
  if (size_t at = pattern.find('@'); at != string::npos) pattern.replace(at, 1, name);
  return pattern;
}

void editHeader(const ClonePlan &clonePlan, const ClonePlan::Header &header, const Clone &clone,
                Edits &edits) {
  string attributes = clone.isSmall ? "__attribute__((__always_inline__)) " : "";
  if (clonePlan.isExported && &header == &clonePlan.headers.front())
    attributes += "__attribute__((__visibility__(\"hidden\"))) ";
  edits.insert(header.specifiers, attributes + header.added);
  for (Span word : header.dropped) edits.replace(word, "");
  edits.replace(header.name, clone.name);
  edits.replace(header.opening, string("(unsigned long *__restrict ") + accumulatorsName +
                                    (header.hasParameters ? "," : ""));
}

// Returns false if the probe turns out to be in no array.
bool bind(ProbeInstance &probe, const HoistedCall &hoisted) {
  auto named = hoisted.named.find(probe.input);
  auto forwarded = hoisted.forwarded.find(probe.input);
  probe.input = forwarded == hoisted.forwarded.end() ? noInput : forwarded->second;
  if (named == hoisted.named.end()) return true;
  probe.site.declared = named->second;
  if (!probe.site.sizeVaries) probe.captured.clear();
  return named->second.first;
}

} // namespace

Plan CloneWriter::settle(const Plan &plan, bool inClone) {
  Plan settled = plan;
  for (const auto &[span, hoisted] : plan.hoistedCalls) {
    const Clone *callee =
        (inClone ? hoisted.inClone : hoisted.countingLoop) ? cloneOf(hoisted.callee) : nullptr;
    if (!callee || (hoisted.mustBeSmall && !callee->isSmall))
      settled.hoistedCalls.erase(span);
    else if (callee->isSmall)
      settled.callSites.erase(span);
  }
  auto borrows = [&](Span call) {
    return settled.hoistedCalls.count(call) &&
           !cloneOf(settled.hoistedCalls.at(call).callee)->keepsPointers;
  };
  for (auto entry = settled.announcements.begin(); entry != settled.announcements.end();) {
    const NamedArray &array = settled.arrays.at(entry->second.array);
    bool needed = array.announced || !llvm::all_of(array.lentTo, borrows);
    entry = needed ? std::next(entry) : settled.announcements.erase(entry);
  }
  return settled;
}

std::optional<Clone> CloneWriter::writeClone(const Plan &original) {
  if (!original.clonePlan || !original.reason.empty()) return {};
  const ClonePlan &clonePlan = *original.clonePlan;
  Plan plan = settle(original, true);
  // Its own arrays are gone by the time of the flush.
  if (!plan.announcements.empty()) return {};
  Edits edits(unit.expansion);
  Output out{unit.expansion, edits, unit.table};
  Clone clone;
  emitCounts(plan, out, *this, &clone);
  if (clone.instances.empty() || clone.accumulators > mostAccumulators ||
      clone.instances.size() > mostHoistedProbes)
    return {};
  emitSentences(plan, out);

  clone.name = clonePlan.name + TABLE_CLONE_SUFFIX + "_" +
               std::to_string(unit.table.scopeIndex(plan.scopes.begin()->first));
  clone.nodes = clonePlan.nodes;
  clone.keepsPointers = clonePlan.keepsPointers;
  for (const auto &[span, hoisted] : plan.hoistedCalls) {
    clone.nodes += cloneOf(hoisted.callee)->nodes;
    clone.keepsPointers |= cloneOf(hoisted.callee)->keepsPointers;
  }
  for (const auto &[span, callSite] : plan.callSites)
    clone.keepsPointers |= callSite.kind != CallSite::Statement && !plan.hoistedCalls.count(span);
  clone.isSmall = clone.nodes <= mostNodesOfSmall && plan.callSites.empty() && !mixesTargets;

  for (const auto &[span, literal] : clonePlan.literals) edits.replace(span, literal);
  for (const ClonePlan::Header &header : clonePlan.headers)
    editHeader(clonePlan, header, clone, edits);
  for (const ClonePlan::Header &header : clonePlan.headers)
    unit.edits.follow(header.whole, unit.expansion.marker(header.whole.begin) +
                                        edits.apply(header.whole) +
                                        unit.expansion.marker(header.whole.end - 1));
  return clone;
}

const Clone *CloneWriter::cloneOf(unsigned function) {
  auto [entry, added] = clones.try_emplace(function);
  auto plan = functions.find(function);
  std::optional<Clone> &clone = entry->second;
  if (added && plan != functions.end()) clone = writeClone(plan->second);
  return clone ? &*clone : nullptr;
}

Instances CloneWriter::redirect(Span call, const HoistedCall &hoisted, const string &accumulators,
                                Edits &edits) {
  const Clone &callee = *cloneOf(hoisted.callee);
  const Redirection &change = hoisted.redirection;
  if (!change.before.empty())
    edits.wrap(call, Layer::HoistedCall, fill(change.before, callee.name, accumulators),
               change.after);
  for (const auto &[token, text] : change.tokens)
    edits.replace(token, fill(text, callee.name, accumulators));

  Instances instances;
  for (ProbeInstance instance : callee.instances) {
    if (!bind(instance, hoisted)) continue;
    if (auto moves = hoisted.patterns.find(instance.key);
        moves != hoisted.patterns.end() && instance.via.empty()) {
      instance.site.pattern = moves->second.kind;
      instance.site.stride = moves->second.stride;
    }
    instance.via.insert(instance.via.begin(), hoisted.scope);
    for (string *code : {&instance.count, &instance.captured, &instance.strides})
      substitute(*code, accumulatorsName, accumulators);
    instances.push_back(std::move(instance));
  }
  return instances;
}

} // namespace parlance
