// Decides which guests hold once all instantiations are known, and writes each twin at its first
// use, after the text of its original.
#include "instrumenter/pass/emit/clone_writer.h"

#include <llvm/ADT/STLExtras.h>

using std::string;

namespace parlance {
namespace {

// Past these, the counters cost a caller more than the requests that they save.
constexpr unsigned mostAccumulators = 96, mostLodgers = 2000;
// Compilers inline a function of this size on their own.
constexpr unsigned mostNodesOfSmall = 80;

string fill(string pattern, const string &name, const string &accumulators) {
  substitute(pattern, "$", accumulators);
  if (size_t at = pattern.find('@'); at != string::npos) pattern.replace(at, 1, name);
  return pattern;
}

void editHeader(const Twin &twin, const Twin::Header &header, const Lodging &lodging,
                Edits &edits) {
  string attributes = lodging.isSmall ? "__attribute__((__always_inline__)) " : "";
  if (twin.isExported && &header == &twin.headers.front())
    attributes += "__attribute__((__visibility__(\"hidden\"))) ";
  edits.insert(header.specifiers, attributes + header.added);
  for (Span word : header.dropped) edits.replace(word, "");
  edits.replace(header.name, lodging.name);
  edits.replace(header.opening, string("(unsigned long *__restrict ") + accumulatorsName +
                                    (header.hasParameters ? "," : ""));
}

// Returns false if the probe turns out to be in no array.
bool bind(Lodger &lodger, const GuestCall &guest) {
  Probe &probe = lodger.probe;
  auto named = guest.named.find(probe.input);
  auto forwarded = guest.forwarded.find(probe.input);
  probe.input = forwarded == guest.forwarded.end() ? noInput : forwarded->second;
  if (named == guest.named.end()) return true;
  probe.site.declared = named->second;
  if (!probe.site.sizeVaries) lodger.address.clear();
  return named->second.first;
}

} // namespace

Outline Guests::settle(const Outline &outline, bool inTwin) {
  Outline settled = outline;
  for (const auto &[span, guest] : outline.guests) {
    const Lodging *callee =
        (inTwin ? guest.inTwin : guest.host) ? lodgingOf(guest.callee) : nullptr;
    if (!callee || (guest.mustBeSmall && !callee->isSmall))
      settled.guests.erase(span);
    else if (callee->isSmall)
      settled.marks.erase(span);
  }
  auto borrows = [&](Span call) {
    return settled.guests.count(call) && !lodgingOf(settled.guests.at(call).callee)->keepsPointers;
  };
  for (auto entry = settled.announcements.begin(); entry != settled.announcements.end();) {
    const Declared &array = settled.arrays.at(entry->second.array);
    bool needed = array.announced || !llvm::all_of(array.lentTo, borrows);
    entry = needed ? std::next(entry) : settled.announcements.erase(entry);
  }
  return settled;
}

std::optional<Lodging> Guests::writeTwin(const Outline &original) {
  if (!original.twin || !original.reason.empty()) return {};
  const Twin &twin = *original.twin;
  Outline outline = settle(original, true);
  // Its own arrays are gone by the time of the report.
  if (!outline.announcements.empty()) return {};
  Edits edits(unit.expansion);
  Output out{unit.expansion, edits, unit.table};
  Lodging lodging;
  lodgeCounts(outline, out, *this, lodging);
  if (lodging.lodgers.empty() || lodging.accumulators > mostAccumulators ||
      lodging.lodgers.size() > mostLodgers)
    return {};
  emitSentences(outline, out);

  lodging.name = twin.name + TABLE_CLONE_SUFFIX + "_" +
                 std::to_string(unit.table.scopeIndex(outline.scopes.begin()->first));
  lodging.nodes = twin.nodes;
  lodging.keepsPointers = twin.keepsPointers;
  for (const auto &[span, guest] : outline.guests) {
    lodging.nodes += lodgingOf(guest.callee)->nodes;
    lodging.keepsPointers |= lodgingOf(guest.callee)->keepsPointers;
  }
  for (const auto &[span, mark] : outline.marks)
    lodging.keepsPointers |= mark.kind != Mark::Statement && !outline.guests.count(span);
  lodging.isSmall = lodging.nodes <= mostNodesOfSmall && outline.marks.empty() && !mixesTargets;

  for (const auto &[span, literal] : twin.literals) edits.replace(span, literal);
  for (const Twin::Header &header : twin.headers) editHeader(twin, header, lodging, edits);
  for (const Twin::Header &header : twin.headers)
    unit.edits.follow(header.whole, unit.expansion.marker(header.whole.begin) +
                                        edits.apply(header.whole) +
                                        unit.expansion.marker(header.whole.end - 1));
  return lodging;
}

const Lodging *Guests::lodgingOf(unsigned function) {
  auto [entry, added] = lodgings.try_emplace(function);
  auto outline = functions.find(function);
  std::optional<Lodging> &lodging = entry->second;
  if (added && outline != functions.end()) lodging = writeTwin(outline->second);
  return lodging ? &*lodging : nullptr;
}

std::vector<Lodger> Guests::redirect(Span call, const GuestCall &guest, const string &accumulators,
                                     Edits &edits) {
  const Lodging &callee = *lodgingOf(guest.callee);
  const Redirection &change = guest.redirection;
  if (!change.before.empty())
    edits.wrap(call, Layer::Guest, fill(change.before, callee.name, accumulators), change.after);
  for (const auto &[token, text] : change.tokens)
    edits.replace(token, fill(text, callee.name, accumulators));

  std::vector<Lodger> lodgers;
  for (Lodger lodger : callee.lodgers) {
    if (!bind(lodger, guest)) continue;
    if (auto moves = guest.patterns.find(lodger.key);
        moves != guest.patterns.end() && lodger.via.empty())
      std::tie(lodger.probe.site.pattern, lodger.probe.site.stride) = moves->second;
    lodger.via.insert(lodger.via.begin(), guest.scope);
    for (string *code : {&lodger.count, &lodger.address, &lodger.strides})
      substitute(*code, accumulatorsName, accumulators);
    lodgers.push_back(std::move(lodger));
  }
  return lodgers;
}

} // namespace parlance
