// Writes twins, and turns calls to them.
//
// A twin is a copy of a function that makes no request. It adds its counts to an array of
// *accumulators*, which the caller's loop declares and reports when it ends.
#pragma once

#include "instrumenter/pass/emit/output.h"

#include <optional>

namespace parlance {

// The twin's first parameter.
constexpr const char *accumulatorsName = "__parlance_slots";

// A probe of a twin, or of a twin that it calls. The code is in terms of `accumulatorsName`.
struct Lodger {
  ProbeKey key;
  Probe probe;
  std::vector<unsigned> via; // the scopes of the calls that lead to it, outermost first
  std::string count, address, strides;
};

struct Lodging {
  std::vector<Lodger> lodgers;
  unsigned accumulators = 0;
  std::string name;
  unsigned nodes = 0;
  bool isSmall = false;       // always inlined, so that its calls need no mark
  bool keepsPointers = false; // beyond the call, or gives them to code that makes requests
};

class Guests {
public:
  Guests(const std::map<unsigned, Outline> &functions, const Output &unit)
      : functions(functions), unit(unit),
        mixesTargets(unit.expansion.textToParse().contains("#pragma GCC target")) {}

  // What is left of an outline in the original or in the twin: the guests that hold there, and the
  // marks and announcements that are needed with them.
  Outline settle(const Outline &outline, bool inTwin);
  // Turns a settled outline's call to the twin, with `accumulators` as its first argument, and
  // returns its probes in the caller's terms.
  std::vector<Lodger> redirect(Span call, const GuestCall &guest, const std::string &accumulators,
                               Edits &edits);
  unsigned accumulatorsOf(const GuestCall &guest) { return lodgingOf(guest.callee)->accumulators; }

private:
  const Lodging *lodgingOf(unsigned function);
  std::optional<Lodging> writeTwin(const Outline &original);

  const std::map<unsigned, Outline> &functions;
  const Output &unit;
  bool mixesTargets; // so that a function cannot be inlined just anywhere
  std::map<unsigned, std::optional<Lodging>> lodgings;
};

} // namespace parlance
