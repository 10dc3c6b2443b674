// Decides where each probe is counted: around which loop, or else on the spot.
#include "instrumenter/pass/plan/walker.h"

#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace parlance {

// Finds the outermost loop through which the probe stays in one array.
void Survey::findHost(Probe &probe, const Expr *source) {
  probe.block = std::to_string(at.block);
  bool needsAddress = probe.needsAddress();
  for (size_t depth = loops.size(); depth > at.firstLoop; depth--) {
    const Loop &loop = loops[depth - 1];
    std::optional<Identity> identity;
    if (source && loop.host)
      identity = identify(source, effects.ofIterations(loop.statement), locals, loop.statement);
    if (!loop.host || (needsAddress && !identity)) break;
    probe.host = loop.host;
    probe.loopsAround.push_back(loop.start);
    probe.addressAtHost.clear();
    if (needsAddress && identity) probe.key = identity->key;
    const VarDecl *pointer = needsAddress && identity ? identity->pointer : nullptr;
    if (pointer && pointer->getType()->isPointerType() && loops.back().innermost &&
        at.block != loops.back().leadBlock && spelling.offset(pointer->getLocation()) < loop.host &&
        !effects.of(loop.statement).replaced.contains(pointer) &&
        !effects.of(loop.statement).stepped.contains(pointer))
      probe.addressAtHost = pointer->getNameAsString();
    if (!loop.joinsOuter) break;
  }
  if (probe.host && at.block == loops.back().leadBlock) probe.leads = loops.back().start;
  if (probe.host) probe.inHeader = !loops.back().leadBlock;
  if (!probe.host && needsAddress) shareOnTheSpot(probe, source);
}

// A loop that holds counts notices for itself that it was left.
bool Survey::mayBeCutOff(const Stmt *node) {
  const Effects &changes = effects.of(node);
  return changes.escapes ||
         (changes.throws && (loops.size() == at.firstLoop || !loops.back().host));
}

// Whether a call that does not return could come between the start of the statement and this part
// of it. The arguments of a call come before it.
bool Survey::mayBeSkipped(Span span) {
  if (!fullExpression || !mayBeCutOff(fullExpression)) return false;
  if (leavingCalls.first != fullExpression) {
    leavingCalls = {fullExpression, {}};
    anyNode(fullExpression, [&](const Stmt *node) {
      std::optional<Invocation> call = Invocation::of(node);
      const Effects *callee = call ? &effects.ofCallee(*call) : nullptr;
      if (isa<CXXThrowExpr>(node) || (callee && (callee->escapes || callee->throws)) ||
          (call && call->isLibrary() && libraryCallThrows(*call)))
        leavingCalls.second.push_back(spelling.span(node));
      return false;
    });
  }
  return llvm::any_of(leavingCalls.second,
                      [&](Span call) { return !call.holds(span) || call == span; });
}

// Accesses in a row to one array, such as `p->x + p->y`, need one probe between them.
void Survey::shareOnTheSpot(Probe &probe, const Expr *source) {
  probe.key = "at " + std::to_string(probe.anchor.span.begin) + " " + probe.address;
  std::optional<Identity> identity;
  if (source && fullExpression) identity = identify(source, effects.of(fullExpression), locals);
  if (!identity) return;
  auto known = llvm::find_if(recent, [&](const auto &r) { return r.first.key == identity->key; });
  if (known != recent.end())
    probe.key = known->second;
  else
    recent.emplace_back(*identity, probe.key);
}

void Survey::addProbe(ProbeKey key, Probe probe, const Expr *source) {
  probe.scope = at.scope;
  if (at.detachTo && probe.anchor.kind != Anchor::Statement) {
    bool movable = probe.anchor.kind == Anchor::Value;
    probe.anchor = {
        movable ? Anchor::Statement : Anchor::None, spelling.statement(at.detachTo), {}};
    probe.wrapper = {};
  }
  if (probe.anchor.kind != Anchor::None && mayBeSkipped(key.span)) {
    llvm::SaveAndRestore known(recent, {});
    findHost(probe, source);
    probe.block = "alone at " + std::to_string(key.span.begin) + "-" + std::to_string(key.span.end);
  } else if (probe.anchor.kind != Anchor::None) {
    findHost(probe, source);
  }
  probe.key += probe.site.memberArray;
  // These pointers may be just past the array, so they cannot tell other probes where it is.
  if (probe.site.verbs == VERB_HANDS_OVER) probe.key += " handed over";
  if (!probe.amount.empty())
    probe.key += " from " + std::to_string(key.span.begin) + "." + std::to_string(key.part);
  if (probe.anchor.kind == Anchor::None || at.sealed || (at.vectorOnly && !probe.host)) {
    if (probe.role != Probe::Access) return;
    probe.anchor = probe.wrapper = {};
    probe.host = 0;
    probe.site.verbs = VERB_UNCOUNTED;
  }
  noteForTwin(probe, source);
  outline.add(key, std::move(probe));
}

void Survey::addCount(Probe::Role role, Span statement, unsigned traits) {
  Probe probe;
  probe.role = role;
  probe.anchor = {statement.empty() ? Anchor::None : Anchor::Statement, statement, {}};
  probe.traits = traits;
  addProbe({statement, -int(role)}, probe, nullptr);
}

} // namespace parlance
