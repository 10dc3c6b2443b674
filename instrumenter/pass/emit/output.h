// Turns outlines into edits and table entries.
#pragma once

#include "instrumenter/pass/emit/edits.h"
#include "instrumenter/tables/table_builder.h"

namespace parlance {

struct Output {
  const Expansion &expansion;
  Edits &edits;
  TableBuilder &table;
};

class Guests;
struct Lodging;

// Accesses, entries and iterations.
void emitCounts(const Outline &outline, const Output &output, Guests &guests);
// The same for a twin, whose counts go to its caller's accumulators.
void lodgeCounts(const Outline &outline, const Output &output, Guests &guests, Lodging &lodging);
// Marks, the frames that they need, and local arrays.
void emitSentences(const Outline &outline, const Output &output);

} // namespace parlance
