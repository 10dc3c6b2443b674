// Writes clones, and redirects hoisted calls to them.
//
// A clone is a copy of a function that makes no request. It adds its counts to an array of
// *accumulators*, which the caller's loop declares and flushes when it ends.
#pragma once

#include "instrumenter/pass/emit/output.h"

#include <optional>

namespace parlance {

// The clone's first parameter.
constexpr const char *accumulatorsName = "__parlance_accumulators";

// A function's own probe, or one that is hoisted out of a clone that it calls, with the code for
// its totals. In a clone, that code is in terms of `accumulatorsName`.
struct ProbeInstance {
  ProbeKey key;
  Probe probe;
  std::vector<unsigned> via; // the scopes of the calls that lead to it, outermost first
  std::string count, address, strides;
};

struct Clone {
  std::vector<ProbeInstance> instances;
  unsigned accumulators = 0;
  std::string name;
  unsigned nodes = 0;
  bool isSmall = false;       // always inlined, so that its calls need no call-site probe
  bool keepsPointers = false; // beyond the call, or gives them to code that makes requests
};

class CloneWriter {
public:
  CloneWriter(const std::map<unsigned, Plan> &functions, const Output &unit)
      : functions(functions), unit(unit),
        mixesTargets(unit.expansion.textToParse().contains("#pragma GCC target")) {}

  // What is left of a plan in the original or in the clone: the calls that are hoisted there, and
  // the call-site probes and announcements that are needed with them.
  Plan settle(const Plan &plan, bool inClone);
  // Redirects a settled plan's call to the clone, with `accumulators` as its first argument, and
  // returns its probes in the caller's terms.
  std::vector<ProbeInstance> redirect(Span call, const HoistedCall &hoisted,
                                      const std::string &accumulators, Edits &edits);
  unsigned accumulatorsOf(const HoistedCall &hoisted) {
    return cloneOf(hoisted.callee)->accumulators;
  }

private:
  const Clone *cloneOf(unsigned function);
  std::optional<Clone> writeClone(const Plan &original);

  const std::map<unsigned, Plan> &functions;
  const Output &unit;
  bool mixesTargets; // so that a function cannot be inlined just anywhere
  std::map<unsigned, std::optional<Clone>> clones;
};

} // namespace parlance
