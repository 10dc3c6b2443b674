// Decides where each probe is counted: around which loop, or else inline.
#pragma once

#include "instrumenter/pass/planners/clone_planner.h"

namespace parlance {

class ProbePlacer : PlannerInputs {
public:
  // Code that runs equally often.
  struct Block {
    unsigned start = 0;
    // Arrays that it has touched and that nothing has changed since, with the name under which
    // their probes are shared.
    std::vector<std::pair<Identity, std::string>> recent;
  };

  ProbePlacer(const PlannerInputs &inputs, ClonePlanner &clones)
      : PlannerInputs(inputs), clones(clones) {}

  unsigned blockStart() const { return block.start; }
  // Returns the block that it ends.
  Block beginBlock(unsigned start) { return std::exchange(block, {start}); }
  void resumeBlock(Block earlier) { block = std::move(earlier); }
  void noteChanges(const Effects &changes);

  // `holder` is the loop with its attributes, or the directive that it belongs to. Counters could
  // go around `whole`.
  Loop addLoop(const clang::Stmt *node, const clang::Stmt *holder, Span whole);
  // Counters must be flushed before a statement leaves their loop, for `target` or for good.
  void addExit(const clang::Stmt *exit, const clang::Stmt *target);

  // `source` leads to the array (see Place).
  void add(ProbeKey key, Probe probe, const clang::Expr *source);
  void addCount(Probe::Role role, Span statement, unsigned traits = 0, bool ignoresChecks = false);
  bool hasCodeFor(ProbeKey key) const;
  void finish(Plan &plan);

private:
  void findCountingLoop(Probe &probe, const clang::Expr *source);
  bool mayBeSkipped(Span span);
  void shareInline(Probe &probe, const clang::Expr *source);

  ClonePlanner &clones;
  Block block;
  // A full expression, and the calls in it that may never return.
  std::pair<const clang::Stmt *, std::vector<Span>> leavingCalls;
  std::map<unsigned, CountingLoop> countingLoops;
  std::map<ProbeKey, Probe> probes;
};

} // namespace parlance
