// Turns plans into edits and table entries.
#pragma once

#include "instrumenter/pass/emit/edits.h"
#include "instrumenter/pass/plan/plan.h"
#include "instrumenter/tables/table_builder.h"

namespace parlance {

struct Output {
  const Expansion &expansion;
  Edits &edits;
  TableBuilder &table;
};

class CloneWriter;
struct Clone;

// Accesses, entries and iterations. Those of a `clone` go to its caller's accumulators.
void emitCounts(const Plan &plan, const Output &output, CloneWriter &cloneWriter,
                Clone *clone = nullptr);
// Call-site probes, the frames that they need, and local arrays.
void emitSentences(const Plan &plan, const Output &output);

} // namespace parlance
