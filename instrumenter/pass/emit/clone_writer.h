// Writes clones, and redirects hoisted calls to them.
//
// A clone is a copy of a function that makes no request. It adds its counts to an array of
// *accumulators*, which the caller's loop declares and flushes when it ends.
#pragma once

#include "instrumenter/pass/emit/output.h"
#include "instrumenter/pass/emit/probe_groups.h"

namespace parlance {

// The clone's first parameter.
constexpr const char *accumulatorsName = "__parlance_accumulators";

struct Clone {
  Instances instances; // their code is in terms of `accumulatorsName`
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
  Instances redirect(Span call, const HoistedCall &hoisted, const std::string &accumulators,
                     Edits &edits);
  // Writes it at its first use. Null for a function that has none.
  const Clone *cloneOf(unsigned function);

private:
  std::optional<Clone> writeClone(const Plan &original);

  const std::map<unsigned, Plan> &functions;
  const Output &unit;
  bool mixesTargets; // so that a function cannot be inlined just anywhere
  std::map<unsigned, std::optional<Clone>> clones;
};

} // namespace parlance
