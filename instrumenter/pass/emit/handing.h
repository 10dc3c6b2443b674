// Writes the code by which a small C++ function takes its caller's weight (see
// prelude/handing.hpp).
#pragma once

#include "instrumenter/pass/emit/output.h"

namespace parlance {

// Code that holds if a function's probed copy is to run, and code for the weight that it then has
// from its caller, which is all ones if its own check has chosen.
std::string dueCode(const Plan &plan, unsigned check);
std::string givenCode(const Plan &plan);

void emitHanding(Span call, const std::string &weight, const Output &output);
// Until the loop's first iteration.
void emitRangeHanding(const LoopBody &loop, const std::string &weight, const Output &output);
// What the original function needs, after all other edits to it.
void emitTaking(const Plan &plan, const std::map<unsigned, Plan> &functions, const Output &output);

} // namespace parlance
