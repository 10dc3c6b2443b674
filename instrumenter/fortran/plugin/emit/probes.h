// The probes, as trees. They do what those of instrumenter/prelude do, and each gives a statement.
#pragma once

#include "instrumenter/fortran/plugin/emit/unit_data.h"
#include "instrumenter/fortran/plugin/trees/building.h"

namespace parlance::fortran {

// The local variables of a check in a loop or at a label.
struct Countdown {
  tree weight, left, answer;
};

class Probes {
public:
  struct Tally {
    tree address, count; // a pointer or null, and a word
  };

  explicit Probes(const UnitData &data) : data(data) {}

  // The check at the top of a frame, which sets both variables.
  tree begin(unsigned check, unsigned callee, tree weight, tree frame) const;
  tree start(const Countdown &countdown, tree guard, tree weight) const;
  // `frame` is null unless the code that follows makes calls.
  tree iterate(unsigned check, const Countdown &countdown, tree frame) const;

  // These need a weight or a frame other than zero.
  tree push(unsigned slot, tree frame, unsigned callee) const;
  tree addPending(int change) const;

  // The frame of code that probed code has called directly.
  tree enter(tree frame, int flags) const;
  tree leave(tree frame) const;
  // Enters a sentence that is wanted even where there is no frame, in the procedure `own`.
  tree hold(tree held, unsigned slot, tree frame, unsigned callee, unsigned own) const;
  tree letGo(tree held) const;
  // To the slots from this one on, if it is open.
  tree send(unsigned slot, const std::vector<Tally> &tallies, tree weight) const;
  tree announceStatic(unsigned slot, tree address, tree size) const;

  tree saveStackArrays(tree count) const;
  tree addStackArray(unsigned slot, tree address, tree size) const;
  tree restoreStackArrays(tree count) const;

private:
  tree isOpen(unsigned slot) const;
  // Gives the statements for an address in the running thread's memory.
  using Maker = std::function<std::vector<tree>(tree, Locals &)>;
  tree nearThreadPointer(tree offset, const Maker &make) const;
  // For the thread's `__parlance_thread`, if it has one.
  tree withThread(const Maker &make) const;
  tree request(unsigned slot, int kind, const std::vector<Tally> &tallies, tree weight) const;

  const UnitData &data;
};

} // namespace parlance::fortran
