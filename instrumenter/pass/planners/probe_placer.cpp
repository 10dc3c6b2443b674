// Finds the loops that can hold counters, and the outermost that can hold each probe's.
#include "instrumenter/pass/planners/probe_placer.h"

#include <clang/AST/StmtOpenMP.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace parlance {
namespace {

bool holdsForeignCase(const Stmt *node) {
  return isa<SwitchCase>(node) ||
         (!isa<SwitchStmt>(node) && llvm::any_of(evaluatedChildren(node), holdsForeignCase));
}

// Locals declared in front of such a loop would not be initialised.
bool isEnteredSideways(const Stmt *loop, const Stmt *function, const Spelling &spelling) {
  if (holdsForeignCase(loop)) return true;
  if (!anyNode(loop, [](const Stmt *node) { return isa<LabelStmt>(node); })) return false;
  Span inside = spelling.statement(loop);
  return anyNode(function, [&](const Stmt *node) {
    const auto *jump = dyn_cast<GotoStmt>(node);
    const auto *address = dyn_cast<AddrLabelExpr>(node);
    const LabelDecl *label = jump ? jump->getLabel() : address ? address->getLabel() : nullptr;
    return label && inside.holds(spelling.offset(label->getStmt()->getBeginLoc())) &&
           (address || !inside.holds(spelling.offset(node->getBeginLoc())));
  });
}

} // namespace

void ProbePlacer::noteChanges(const Effects &changes) {
  llvm::erase_if(block.recent, [&](const auto &entry) { return !entry.first.survives(changes); });
}

Loop ProbePlacer::addLoop(const Stmt *node, const Stmt *holder, Span whole) {
  const Effects &changes = effects.ofIterations(node);
  bool sideways = isEnteredSideways(node, body, spelling);
  bool counts = !changes.escapes && !whole.empty() && !at.forbidsProbes && !sideways;
  if (counts) countingLoops.try_emplace(whole.begin, CountingLoop{whole, at.frame});
  bool joins = !isa<OMPExecutableDirective>(holder) || isa<OMPSimdDirective>(holder);
  // Counts held around a long loop would be lost to a crash, and stale in a live view.
  if (at.loop && effects.sweepsOf(node)) {
    const Stmt *outer = at.loop->statement;
    joins &= !effects.ofIterations(outer).callsLoops &&
             !(!at.loop->outer && !isShort(node, spelling) && (changes.loops || !isCounted(outer)));
  }
  unsigned start = spelling.offset(node->getBeginLoc());
  return {at.loop, node, node, start, counts ? whole.begin : 0, joins, !changes.loops, sideways};
}

void ProbePlacer::addExit(const Stmt *exit, const Stmt *target) {
  Span statement = spelling.statement(exit);
  for (const Loop *loop = at.loop; loop && !statement.empty(); loop = loop->outer) {
    auto left = countingLoops.find(loop->countingLoop);
    if (left != countingLoops.end() &&
        !(target && left->second.whole.holds(spelling.offset(target->getBeginLoc()))))
      left->second.exits.insert(statement);
  }
}

// Finds the outermost loop through which the probe stays in one array.
void ProbePlacer::findCountingLoop(Probe &probe, const Expr *source) {
  probe.block = std::to_string(block.start);
  for (const Loop *loop = at.loop; loop && loop->countingLoop; loop = loop->outer) {
    const VarDecl *pointer = nullptr;
    if (probe.needsAddress()) {
      std::optional<Identity> identity =
          source ? identify(source, effects.ofIterations(loop->statement), locals, loop->statement)
                 : std::nullopt;
      if (!identity) break;
      probe.array = identity->key;
      pointer = identity->pointer;
    }
    probe.countingLoop = loop->countingLoop;
    probe.loopsAround.push_back(loop->start);
    probe.baseAtLoop.clear();
    if (pointer && pointer->getType()->isPointerType() && at.loop->innermost &&
        block.start != at.loop->leadBlock &&
        spelling.offset(pointer->getLocation()) < loop->countingLoop &&
        !effects.of(loop->statement).changes(pointer))
      probe.baseAtLoop = pointer->getNameAsString();
    if (!loop->joinsOuter) break;
  }
  if (probe.countingLoop && block.start == at.loop->leadBlock) probe.leads = at.loop->start;
  if (probe.countingLoop) probe.inHeader = !at.loop->leadBlock;
  if (!probe.countingLoop && probe.needsAddress()) shareInline(probe, source);
}

// Whether a call that does not return could come between the start of the statement and this part
// of it. The arguments of a call come before it.
bool ProbePlacer::mayBeSkipped(Span span) {
  if (!at.fullExpression || !at.mayBeCutOff(effects.of(at.fullExpression))) return false;
  if (leavingCalls.first != at.fullExpression) {
    leavingCalls = {at.fullExpression, {}};
    anyNode(at.fullExpression, [&](const Stmt *node) {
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
void ProbePlacer::shareInline(Probe &probe, const Expr *source) {
  probe.array = "at " + std::to_string(probe.insertion.span.begin) + " " + probe.address;
  std::optional<Identity> identity;
  if (source && at.fullExpression)
    identity = identify(source, effects.of(at.fullExpression), locals);
  if (!identity) return;
  auto known =
      llvm::find_if(block.recent, [&](const auto &r) { return r.first.key == identity->key; });
  if (known != block.recent.end())
    probe.array = known->second;
  else
    block.recent.emplace_back(*identity, probe.array);
}

void ProbePlacer::add(ProbeKey key, Probe probe, const Expr *source) {
  probe.scope = at.scope;
  probe.frame = at.frame;
  if (at.probesBefore && probe.insertion.kind != Insertion::Statement) {
    bool movable = probe.insertion.kind == Insertion::Value;
    probe.insertion = {
        movable ? Insertion::Statement : Insertion::None, spelling.statement(at.probesBefore), {}};
    probe.wrapper = {};
  }
  if (probe.insertion.kind != Insertion::None && mayBeSkipped(key.span)) {
    llvm::SaveAndRestore known(block.recent, {});
    findCountingLoop(probe, source);
    probe.block = "alone at " + std::to_string(key.span.begin) + "-" + std::to_string(key.span.end);
  } else if (probe.insertion.kind != Insertion::None) {
    findCountingLoop(probe, source);
  }
  probe.array += probe.memberArray;
  // These pointers may be just past the array, so they cannot tell other probes where it is.
  if (probe.site.verbs == VERB_HANDS_OVER) probe.array += " handed over";
  if (!probe.amount.empty())
    probe.array += " from " + std::to_string(key.span.begin) + "." + std::to_string(key.part);
  if (probe.insertion.kind == Insertion::None || at.forbidsProbes ||
      (at.vectorOnly && !probe.countingLoop)) {
    if (probe.role != Probe::Access) return;
    probe.giveUp();
  }
  if (probe.needsAddress() && probe.insertion.kind != Insertion::None)
    probe.input = clones.noteAddress(source);
  auto [entry, added] = probes.try_emplace(key, probe);
  if (added) return;
  // A pack expansion makes several accesses of one text.
  clones.ruleOutAccumulating();
  probe.countingLoop = 0;
  probe.block = probe.array = "repeated at " + std::to_string(key.span.begin);
  entry->second.merge(probe);
}

void ProbePlacer::addCount(Probe::Role role, Span statement, unsigned traits, bool ignoresChecks) {
  Probe probe;
  probe.role = role;
  probe.insertion = {statement.empty() ? Insertion::None : Insertion::Statement, statement, {}};
  probe.traits = traits;
  probe.ignoresChecks = ignoresChecks;
  add({statement, -int(role)}, probe, nullptr);
}

bool ProbePlacer::hasCodeFor(ProbeKey key) const {
  return probes.count(key) && probes.at(key).insertion.kind != Insertion::None;
}

void ProbePlacer::finish(Plan &plan) {
  plan.countingLoops = std::move(countingLoops);
  plan.probes = std::move(probes);
}

} // namespace parlance
