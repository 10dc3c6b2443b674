// Merges the outlines of a template's instantiations.
#include "instrumenter/pass/plan/plan.h"

#include <algorithm>

namespace parlance {
namespace {

void giveUp(Probe &probe) {
  probe.anchor = probe.wrapper = {};
  probe.site.verbs = VERB_UNCOUNTED;
  probe.host = 0;
}

void mergeAnchors(Probe &probe, const Probe &other) {
  if (!(probe.wrapper == other.wrapper)) probe.wrapper = {};
  if (probe.anchor == other.anchor && probe.address == other.address &&
      probe.amount == other.amount && probe.site.declared == other.site.declared)
    return;
  probe.anchor = probe.wrapper;
  probe.address.clear();
  probe.site.declared = {};
  if (probe.anchor.kind == Anchor::None) giveUp(probe);
}

void mergeProbe(Probe &probe, const Probe &other) {
  probe.site.verbs |= other.site.verbs;
  probe.site.otherTypes.insert(other.site.otherTypes.begin(), other.site.otherTypes.end());
  if (probe.site.elementType != other.site.elementType)
    probe.site.otherTypes.insert(other.site.elementType);
  probe.site.sizeVaries |= other.site.sizeVaries || probe.site.bytes != other.site.bytes;
  if (probe.site.strideCode != other.site.strideCode) probe.site.strideCode.clear();
  if (probe.site.pattern != other.site.pattern) probe.site.pattern = PATTERN_UNKNOWN;
  // The later host is the inner one.
  probe.host = probe.host && other.host ? std::max(probe.host, other.host) : 0;
  probe.block += "/" + other.block;
  probe.key += "/" + other.key;
  probe.steadySince = std::max(probe.steadySince, other.steadySince);
  if (probe.leads != other.leads) probe.leads = 0;
  if (probe.addressAtHost != other.addressAtHost) probe.addressAtHost.clear();
  mergeAnchors(probe, other);
  if (other.site.verbs & VERB_UNCOUNTED) giveUp(probe);
}

bool isDiscarded(const Outline &outline, Span span) {
  return std::any_of(outline.discarded.begin(), outline.discarded.end(),
                     [&](Span branch) { return branch.holds(span); });
}

// What only one instantiation has may be of another kind in the other, such as a proxy.
void settleLoner(Probe &probe, const Outline &without, Span span) {
  if (!isDiscarded(without, span)) giveUp(probe);
}

void mergeProbes(Outline &into, const Outline &other) {
  for (auto &[key, probe] : into.probes)
    if (!other.probes.count(key)) settleLoner(probe, other, key.span);
  for (const auto &[key, probe] : other.probes) {
    auto [entry, added] = into.probes.try_emplace(key, probe);
    if (added)
      settleLoner(entry->second, into, key.span);
    else
      mergeProbe(entry->second, probe);
  }
}

void mergeFrame(Frame &frame, const Frame &other) {
  frame.leavesAtEnd &= other.leavesAtEnd;
  for (auto entry = frame.returns.begin(); entry != frame.returns.end();) {
    auto twin = other.returns.find(entry->first);
    bool agreed = twin != other.returns.end() && twin->second.kind == entry->second.kind;
    entry = agreed ? std::next(entry) : frame.returns.erase(entry);
  }
}

// A call must go to one and the same twin, with the same arrays, in every instantiation.
void mergeGuests(Outline &into, const Outline &other) {
  for (auto &[span, guest] : into.guests)
    if (!other.guests.count(span) && !isDiscarded(other, span)) guest.host = guest.inTwin = false;
  for (const auto &[span, theirs] : other.guests) {
    auto [entry, added] = into.guests.try_emplace(span, theirs);
    GuestCall &ours = entry->second;
    bool agreed = added ? isDiscarded(into, span)
                        : ours.callee == theirs.callee && ours.named == theirs.named &&
                              ours.redirection.tokens == theirs.redirection.tokens;
    ours.host = agreed && ours.host && theirs.host ? std::max(ours.host, theirs.host) : 0;
    ours.inTwin &= agreed && theirs.inTwin && ours.forwarded == theirs.forwarded;
  }
}

void mergeTwins(Outline &into, const Outline &other) {
  bool sameInputs = std::all_of(other.probes.begin(), other.probes.end(), [&](const auto &theirs) {
    auto ours = into.probes.find(theirs.first);
    return ours == into.probes.end() || (ours->second.input == theirs.second.input &&
                                         ours->second.site.declared == theirs.second.site.declared);
  });
  if (!into.twin || !other.twin || !sameInputs || into.twin->literals != other.twin->literals)
    return into.twin.reset();
  into.twin->keepsPointers |= other.twin->keepsPointers;
}

void mergeArrays(Outline &into, const Outline &other) {
  for (const auto &[key, array] : other.arrays) {
    auto [entry, added] = into.arrays.try_emplace(key, array);
    entry->second.flags |= array.flags;
    entry->second.announced |= array.announced;
    entry->second.lentTo.insert(array.lentTo.begin(), array.lentTo.end());
    entry->second.size = std::max(entry->second.size, array.size);
  }
  // A name that is an array in one instantiation may have no such member in another.
  for (auto entry = into.announcements.begin(); entry != into.announcements.end();) {
    bool everywhere =
        other.arrays.count(entry->second.array) || isDiscarded(other, {entry->first, entry->first});
    if (!everywhere) into.arrays[entry->second.array].flags |= ARRAY_PARTLY_COUNTED;
    entry = everywhere ? std::next(entry) : into.announcements.erase(entry);
  }
}

} // namespace

void Outline::add(ProbeKey key, Probe probe) {
  auto [entry, added] = probes.try_emplace(key, probe);
  if (added) return;
  twin.reset();
  probe.host = 0;
  probe.block = probe.key = "repeated at " + std::to_string(key.span.begin);
  mergeProbe(entry->second, probe);
}

void Outline::merge(const Outline &other) {
  if (reason.empty()) reason = other.reason;
  mergeGuests(*this, other);
  mergeTwins(*this, other);
  mergeProbes(*this, other);
  mergeArrays(*this, other);
  scopes.insert(other.scopes.begin(), other.scopes.end());
  for (const auto &[span, theirs] : other.marks) {
    Mark &mark = marks.try_emplace(span, theirs).first->second;
    if (mark.pieceSize != theirs.pieceSize) mark.pieceSize.clear();
    mark.flags |= theirs.flags;
  }
  earlyCounts.insert(other.earlyCounts.begin(), other.earlyCounts.end());
  splits.insert(other.splits.begin(), other.splits.end());
  for (const auto &[start, host] : other.hosts)
    hosts.try_emplace(start, host).first->second.exits.insert(host.exits.begin(), host.exits.end());
  for (const auto &[start, frame] : other.frames)
    if (auto [entry, added] = frames.try_emplace(start, frame); !added)
      mergeFrame(entry->second, frame);
  auto instantiated = [&](Span branch) { return !isDiscarded(other, branch); };
  discarded.erase(std::remove_if(discarded.begin(), discarded.end(), instantiated),
                  discarded.end());
}

} // namespace parlance
