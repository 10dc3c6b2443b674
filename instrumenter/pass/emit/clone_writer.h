// Writes clones, which are copies of a function under other names, and redirects calls to them.
//
// The *probed* clone has the function's probed copy. The original's check goes there, and so does
// probed code that calls a small function. The *accumulating* clone makes no request: it adds its
// counts to an array of accumulators, which the caller's loop declares and flushes when it ends.
// Each of the two has a *clean* clone, for the same call in the caller's clean copy. A caller
// that has only one copy gives the clean clone its weight, to choose by.
#pragma once

#include "instrumenter/pass/emit/output.h"
#include "instrumenter/pass/emit/probe_groups.h"

namespace parlance {

// An accumulating clone's first parameters. The second is what one run adds to an accumulator.
constexpr const char *accumulatorsName = "__parlance_accumulators", *stepName = "__parlance_step";

// An accumulating one.
struct Clone {
  Instances instances; // their code is in terms of `accumulatorsName`
  unsigned accumulators = 0;
  unsigned nodes = 0;
  bool isSmall = false;       // always inlined, so that its calls need no call-site probe
  bool keepsPointers = false; // beyond the call, or gives them to code that makes requests
};

// Has `__func__` give the original's name.
void keepName(const ClonePlan &clonePlan, Edits &edits);

class CloneWriter {
public:
  // Code for an accumulating clone's first three arguments.
  struct Arguments {
    std::string accumulators, step, weight;
  };

  CloneWriter(const std::map<unsigned, Plan> &functions, const Output &unit)
      : functions(functions), unit(unit) {}

  // What is left of a plan in the original or in the accumulating clone: the calls that are
  // redirected there, and the call-site probes and announcements that are needed with them.
  Plan settle(const Plan &plan, bool inClone);
  // Writes it at its first use. Null for a function that has none.
  const Clone *cloneOf(unsigned function);

  static bool forwards(const Plan &plan);
  // `edits` make the function's text its probed copy, which has the check `check`.
  void writeProbedClone(const Plan &plan, Edits &edits, unsigned check);

  // These take calls of a settled plan. The first returns the callee's probes in the caller's
  // terms.
  Instances hoist(Span span, const RedirectedCall &call, const Arguments &arguments, Edits &edits);
  void redirectToProbed(Span span, const RedirectedCall &call, const Weight &weight, Edits &edits);
  void redirectToClean(Span span, const RedirectedCall &call, Edits &edits);

private:
  std::optional<Clone> writeAccumulatingClone(const Plan &original);
  void writeCleanClone(const RedirectedCall &call);
  // Has the function go to its probed clone if the condition holds.
  void forward(const Plan &plan, const std::string &condition, const std::string &weight,
               Edits &edits) const;
  std::string nameOf(const Plan &plan, const char *kind) const;
  void redirect(Span span, const RedirectedCall &call, const char *kind,
                const std::string &arguments, Edits &edits);

  const std::map<unsigned, Plan> &functions;
  const Output &unit;
  std::map<unsigned, std::optional<Clone>> clones;
  std::set<std::pair<unsigned, bool>> cleanClones; // by function, and whether for a hoisted call
};

} // namespace parlance
