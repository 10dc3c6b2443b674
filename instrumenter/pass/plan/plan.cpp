// Merges the plans of a template's instantiations.
#include "instrumenter/pass/plan/plan.h"

#include <llvm/ADT/STLExtras.h>

namespace parlance {
namespace {

void mergeInsertions(Probe &probe, const Probe &other) {
  if (!(probe.wrapper == other.wrapper)) probe.wrapper = {};
  if (probe.insertion == other.insertion && probe.address == other.address &&
      probe.amount == other.amount && probe.site.declared == other.site.declared)
    return;
  probe.insertion = probe.wrapper;
  probe.address.clear();
  probe.site.declared = {};
  if (probe.insertion.kind == Insertion::None) probe.giveUp();
}

bool isDiscarded(const Plan &plan, Span span) {
  return llvm::any_of(plan.discarded, [&](Span branch) { return branch.holds(span); });
}

// What only one instantiation has may be of another kind in the other, such as a proxy.
void settleUnmatched(Probe &probe, const Plan &without, Span span) {
  if (!isDiscarded(without, span)) probe.giveUp();
}

void mergeProbes(Plan &into, const Plan &other) {
  for (auto &[key, probe] : into.probes)
    if (!other.probes.count(key)) settleUnmatched(probe, other, key.span);
  for (const auto &[key, probe] : other.probes) {
    auto [entry, added] = into.probes.try_emplace(key, probe);
    if (added)
      settleUnmatched(entry->second, into, key.span);
    else
      entry->second.merge(probe);
  }
}

void mergeFrame(Frame &frame, const Frame &other) {
  frame.merge(other);
  frame.takesLocals &= other.takesLocals;
  for (auto call = frame.tailCalls.begin(); call != frame.tailCalls.end();)
    call = other.tailCalls.count(*call) ? std::next(call) : frame.tailCalls.erase(call);
  for (const auto &[statement, theirs] : other.returns) {
    Frame::Return &ours = frame.returns.try_emplace(statement, theirs).first->second;
    if (ours.kind != theirs.kind) ours.kind = Frame::Return::Released;
  }
}

// A call must go to one and the same clone, with the same arrays, in every instantiation.
void mergeRedirectedCalls(Plan &into, const Plan &other) {
  for (auto &[span, hoisted] : into.redirectedCalls)
    if (!other.redirectedCalls.count(span) && !isDiscarded(other, span)) hoisted.isAgreed = false;
  for (const auto &[span, theirs] : other.redirectedCalls) {
    auto [entry, added] = into.redirectedCalls.try_emplace(span, theirs);
    RedirectedCall &ours = entry->second;
    ours.isAgreed &=
        theirs.isAgreed && (added ? isDiscarded(into, span)
                                  : ours.callee == theirs.callee &&
                                        ours.redirection.tokens == theirs.redirection.tokens);
    bool agreed = ours.named == theirs.named;
    ours.countingLoop = agreed && ours.countingLoop && theirs.countingLoop
                            ? std::max(ours.countingLoop, theirs.countingLoop)
                            : 0;
    ours.inClone &= agreed && theirs.inClone && ours.forwarded == theirs.forwarded;
  }
}

void mergeClonePlans(Plan &into, const Plan &other) {
  bool sameInputs = llvm::all_of(other.probes, [&](const auto &theirs) {
    auto ours = into.probes.find(theirs.first);
    return ours == into.probes.end() || (ours->second.input == theirs.second.input &&
                                         ours->second.site.declared == theirs.second.site.declared);
  });
  if (!into.clonePlan || !other.clonePlan || into.clonePlan->literals != other.clonePlan->literals)
    return into.clonePlan.reset();
  ClonePlan &ours = *into.clonePlan;
  const ClonePlan &theirs = *other.clonePlan;
  if (!theirs.forwarding) ours.forwarding.reset();
  ours.keepsPointers |= theirs.keepsPointers;
  ours.standsIn &= theirs.standsIn;
  ours.canAccumulate &= theirs.canAccumulate && sameInputs;
  ours.isBounded &= theirs.isBounded;
}

void mergeArrays(Plan &into, const Plan &other) {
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

void Probe::giveUp() {
  insertion = wrapper = {};
  site.verbs = VERB_UNCOUNTED;
  countingLoop = 0;
}

void Probe::merge(const Probe &other) {
  site.verbs |= other.site.verbs;
  site.otherTypes.insert(other.site.otherTypes.begin(), other.site.otherTypes.end());
  if (site.element.name != other.site.element.name) site.otherTypes.insert(other.site.element.name);
  site.sizeVaries |= other.site.sizeVaries || site.bytes != other.site.bytes;
  if (strideCode != other.strideCode) strideCode.clear();
  if (site.pattern != other.site.pattern) site.pattern = PATTERN_UNKNOWN;
  // The later counting loop is the inner one.
  countingLoop =
      countingLoop && other.countingLoop ? std::max(countingLoop, other.countingLoop) : 0;
  block += "/" + other.block;
  array += "/" + other.array;
  steadySince = std::max(steadySince, other.steadySince);
  if (leads != other.leads) leads = 0;
  if (baseAtLoop != other.baseAtLoop) baseAtLoop.clear();
  mergeInsertions(*this, other);
  if (other.site.verbs & VERB_UNCOUNTED) giveUp();
}

void Body::merge(const Body &other) {
  canRepeat &= other.canRepeat;
  labels.insert(other.labels.begin(), other.labels.end());
}

void Plan::merge(const Plan &other) {
  if (reason.empty()) reason = other.reason;
  mergeRedirectedCalls(*this, other);
  mergeClonePlans(*this, other);
  mergeProbes(*this, other);
  mergeArrays(*this, other);
  scopes.insert(other.scopes.begin(), other.scopes.end());
  for (const auto &[span, theirs] : other.callSites) {
    CallSite &callSite = callSites.try_emplace(span, theirs).first->second;
    if (callSite.suballocationSize != theirs.suballocationSize) callSite.suballocationSize.clear();
    callSite.flags |= theirs.flags;
    callSite.handsWeight &= theirs.handsWeight;
    if (callSite.calleeNumber != theirs.calleeNumber) callSite.calleeNumber = 0;
  }
  for (const auto &[scope, theirs] : other.loops) {
    LoopBody &loop = loops.try_emplace(scope, theirs).first->second;
    loop.merge(theirs);
    loop.isBounded &= theirs.isBounded;
    loop.canRepeatWhole &= theirs.canRepeatWhole;
  }
  handing = std::min(handing, other.handing);
  inlineAttributeAt = std::min(inlineAttributeAt, other.inlineAttributeAt);
  for (auto loop = handingLoops.begin(); loop != handingLoops.end();)
    loop = other.handingLoops.count(loop->first) ? std::next(loop) : handingLoops.erase(loop);
  callees.insert(other.callees.begin(), other.callees.end());
  jumpTargets.insert(other.jumpTargets.begin(), other.jumpTargets.end());
  earlyCounts.insert(other.earlyCounts.begin(), other.earlyCounts.end());
  splits.insert(other.splits.begin(), other.splits.end());
  for (const auto &[start, countingLoop] : other.countingLoops)
    countingLoops.try_emplace(start, countingLoop)
        .first->second.exits.insert(countingLoop.exits.begin(), countingLoop.exits.end());
  for (const auto &[start, frame] : other.frames)
    if (auto [entry, added] = frames.try_emplace(start, frame); !added)
      mergeFrame(entry->second, frame);
  llvm::erase_if(discarded, [&](Span branch) { return !isDiscarded(other, branch); });
}

} // namespace parlance
