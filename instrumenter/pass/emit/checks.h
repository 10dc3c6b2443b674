// Decides where a function has checks, and what each probe's weight is.
//
// A frame has a check, and so has the body of a loop that would do too much in each iteration. It
// sets a variable to the number of entries that this one stands for, or to zero. A probe's weight
// is the product of the variables of the checks around it. Where the text has a clean copy, that
// runs in place of a weight of zero; elsewhere the probes test their weight.
#pragma once

#include "instrumenter/pass/plan/plan.h"
#include "instrumenter/tables/table_builder.h"

namespace parlance {

// The last of a clone's own parameters: the weight that its caller has.
constexpr const char *givenWeightName = "__parlance_given";

// How probed text is entered.
enum class Entry {
  Checked,      // in the original function
  Forwarded,    // as a clone, from the original's check or from a probed caller
  Accumulating, // as a clone that has no checks
};

// Code. `value` may be evaluated once, after `guard` has held. An empty guard always does.
struct Weight {
  std::string guard, value;

  std::string orZero() const {
    return guard.empty() ? value : "(__builtin_expect(" + guard + ",0)?" + value + ":0)";
  }
};

// The local variables of a check in a loop or at a label.
struct Countdown {
  std::string weight;
  unsigned index;

  std::string start(const Weight &around) const;
  std::string declare(const Weight &around) const;
  // Sets the weight, and holds if the probed copy is to run. `hasCalls` if a clean copy makes any.
  std::string test(bool hasCalls) const;
};

struct Check {
  const Body *body = nullptr;
  const LoopBody *loop = nullptr; // null for a frame's
  const Check *outer = nullptr;
  unsigned frame = 0;
  unsigned index = TABLE_NONE;
  std::string variable;
  bool hasCleanCopy = false;
  // Labels to which the code jumps back share a check of their own, with a second variable.
  std::vector<const JumpTarget *> jumpTargets;
  unsigned jumpIndex = TABLE_NONE;

  Countdown ofLoop() const { return {variable, index}; }
  Countdown ofJumps() const { return {variable + "_jump", jumpIndex}; }
  Weight aroundJumps() const;
};

class Checks {
public:
  // `plan` is settled.
  Checks(const Plan &plan, Entry entry, TableBuilder &table);
  Checks(const Checks &) = delete;

  const Entry entry;
  // By the start of what they choose for: frames' checks, and loops'.
  std::map<unsigned, Check> ofFrames, ofLoops;

  // Loops in text that exists only once, which have a clean copy for when their weight is zero. The
  // threads of a team may choose differently: an OpenMP runtime matches worksharing loops by their
  // order, as it must where a compiler has inlined one in two places.
  std::vector<const LoopBody *> repeatedLoops;

  Weight weightAt(unsigned frame, Span place) const;
  Weight weightOf(const Probe &probe) const;
  // The part of that which comes from checks inside `loop`; empty if there are none.
  std::string weightWithin(const CountingLoop &loop, Span place) const;

private:
  void addLoops(const Plan &plan, TableBuilder &table);
  void findRepeatedLoops(const Plan &plan);
  const Check *checkAt(unsigned frame, Span place) const;

  // For probes that have no frame to keep a variable in, and run the check themselves.
  Weight loose{"0", "0"};
};

} // namespace parlance
