// Decides where each probe is counted: around which loop, or else inline.
#include "instrumenter/pass/plan/walker.h"

#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace parlance {

// Finds the outermost loop through which the probe stays in one array.
void Walker::findCountingLoop(Probe &probe, const Expr *source) {
  probe.block = std::to_string(at.block);
  bool needsAddress = probe.needsAddress();
  for (size_t depth = loops.size(); depth > at.firstLoop; depth--) {
    const Loop &loop = loops[depth - 1];
    std::optional<Identity> identity;
    if (source && loop.countingLoop)
      identity = identify(source, effects.ofIterations(loop.statement), locals, loop.statement);
    if (!loop.countingLoop || (needsAddress && !identity)) break;
    probe.countingLoop = loop.countingLoop;
    probe.loopsAround.push_back(loop.start);
    probe.baseAtLoop.clear();
    if (needsAddress && identity) probe.key = identity->key;
    const VarDecl *pointer = needsAddress && identity ? identity->pointer : nullptr;
    if (pointer && pointer->getType()->isPointerType() && loops.back().innermost &&
        at.block != loops.back().leadBlock &&
        spelling.offset(pointer->getLocation()) < loop.countingLoop &&
        !effects.of(loop.statement).replaced.contains(pointer) &&
        !effects.of(loop.statement).stepped.contains(pointer))
      probe.baseAtLoop = pointer->getNameAsString();
    if (!loop.joinsOuter) break;
  }
  if (probe.countingLoop && at.block == loops.back().leadBlock) probe.leads = loops.back().start;
  if (probe.countingLoop) probe.inHeader = !loops.back().leadBlock;
  if (!probe.countingLoop && needsAddress) shareInline(probe, source);
}

// A loop that holds counts notices for itself that it was left.
bool Walker::mayBeCutOff(const Stmt *node) {
  const Effects &changes = effects.of(node);
  return changes.escapes ||
         (changes.throws && (loops.size() == at.firstLoop || !loops.back().countingLoop));
}

// Whether a call that does not return could come between the start of the statement and this part
// of it. The arguments of a call come before it.
bool Walker::mayBeSkipped(Span span) {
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
void Walker::shareInline(Probe &probe, const Expr *source) {
  probe.key = "at " + std::to_string(probe.insertion.span.begin) + " " + probe.address;
  std::optional<Identity> identity;
  if (source && fullExpression) identity = identify(source, effects.of(fullExpression), locals);
  if (!identity) return;
  auto known = llvm::find_if(recent, [&](const auto &r) { return r.first.key == identity->key; });
  if (known != recent.end())
    probe.key = known->second;
  else
    recent.emplace_back(*identity, probe.key);
}

void Walker::addProbe(ProbeKey key, Probe probe, const Expr *source) {
  probe.scope = at.scope;
  if (at.probesBefore && probe.insertion.kind != Insertion::Statement) {
    bool movable = probe.insertion.kind == Insertion::Value;
    probe.insertion = {
        movable ? Insertion::Statement : Insertion::None, spelling.statement(at.probesBefore), {}};
    probe.wrapper = {};
  }
  if (probe.insertion.kind != Insertion::None && mayBeSkipped(key.span)) {
    llvm::SaveAndRestore known(recent, {});
    findCountingLoop(probe, source);
    probe.block = "alone at " + std::to_string(key.span.begin) + "-" + std::to_string(key.span.end);
  } else if (probe.insertion.kind != Insertion::None) {
    findCountingLoop(probe, source);
  }
  probe.key += probe.memberArray;
  // These pointers may be just past the array, so they cannot tell other probes where it is.
  if (probe.site.verbs == VERB_HANDS_OVER) probe.key += " handed over";
  if (!probe.amount.empty())
    probe.key += " from " + std::to_string(key.span.begin) + "." + std::to_string(key.part);
  if (probe.insertion.kind == Insertion::None || at.forbidsProbes ||
      (at.vectorOnly && !probe.countingLoop)) {
    if (probe.role != Probe::Access) return;
    probe.insertion = probe.wrapper = {};
    probe.countingLoop = 0;
    probe.site.verbs = VERB_UNCOUNTED;
  }
  noteForClone(probe, source);
  plan.add(key, std::move(probe));
}

void Walker::addCount(Probe::Role role, Span statement, unsigned traits) {
  Probe probe;
  probe.role = role;
  probe.insertion = {statement.empty() ? Insertion::None : Insertion::Statement, statement, {}};
  probe.traits = traits;
  addProbe({statement, -int(role)}, probe, nullptr);
}

} // namespace parlance
