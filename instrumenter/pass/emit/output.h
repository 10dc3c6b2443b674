// Turns plans into edits and table entries.
#pragma once

#include "instrumenter/pass/emit/checks.h"
#include "instrumenter/pass/emit/edits.h"

namespace parlance {

struct Output {
  const Expansion &expansion;
  Edits &edits;
  TableBuilder &table;
};

class CloneWriter;
struct Clone;

// The code that ends each counting loop, by the loop's start.
using Flushes = std::map<unsigned, std::string>;

// Accesses, entries and iterations. Those of a `clone` go to its caller's accumulators.
Flushes emitCounts(const Plan &plan, const Output &output, const Checks &checks,
                   CloneWriter &cloneWriter, Clone *clone = nullptr);
// Call-site probes, the frames that they need, and local arrays.
void emitSentences(const Plan &plan, const Output &output, const Checks &checks);
// The little of that which a clean copy of `body` keeps: local arrays, and suballocations. Returns
// the declarations that must go before it. `isInProbedFrame` for a loop's body.
std::string emitCleanSentences(const Plan &plan, const Output &output, unsigned frame, Span body,
                               bool isInProbedFrame);

// Makes the text of a function's whole body its clean copy.
void emitCleanFunction(const Plan &plan, const Output &output, CloneWriter &cloneWriter);
// The checks of frames, loops and labels, with their clean copies.
void emitChecks(const Plan &plan, const Output &output, const Checks &checks,
                CloneWriter &cloneWriter, const Flushes &flushes);

} // namespace parlance
