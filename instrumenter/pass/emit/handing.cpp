// A temporary hands the weight on until its full expression ends.
#include "instrumenter/pass/emit/handing.h"

using std::string;

namespace parlance {

string dueCode(const Plan &plan, unsigned check) {
  return (plan.handing == Handing::Takes ? "__parlance_is_chosen(" : "__parlance_due(") +
         std::to_string(check) + ")";
}

string givenCode(const Plan &plan) {
  return plan.handing == Handing::Takes ? "__parlance_given_weight()" : "~0UL";
}

void emitHanding(Span call, const string &weight, const Output &out) {
  out.edits.wrap(call, Layer::CallSite,
                 "((__builtin_is_constant_evaluated()?(void)0:(void)::__parlance_handing(" +
                     weight + ")),",
                 ")");
}

void emitRangeHanding(const LoopBody &loop, const string &weight, const Output &out) {
  string name = "__parlance_range" + std::to_string(loop.whole.begin);
  out.edits.wrap(loop.whole, Layer::CallSite, "{::__parlance_handing " + name + "(" + weight + ");",
                 "}");
  out.edits.wrap(loop.span, Layer::Variable, "{" + name + ".__end();", "}");
}

void emitTaking(const Plan &plan, const std::map<unsigned, Plan> &functions, const Output &out) {
  // The callee's counts are estimates wherever the caller's are.
  for (auto [scope, start] : plan.callees)
    if (auto callee = functions.find(start);
        callee != functions.end() && callee->second.handing == Handing::Takes)
      out.table.calledScope(scope, callee->second.scopes.begin()->first);
  if (!plan.hasProbes()) return;
  if (plan.handing == Handing::Ends && !plan.callSites.empty()) {
    const Frame &frame = plan.frames.begin()->second;
    string ending = "::__parlance_handing __parlance_ending(~0UL);";
    if (frame.canRepeat)
      out.edits.wrap(frame.span, Layer::Variable, "{" + ending, "}");
    else
      out.edits.enclose(frame.span, Layer::Variable, ending, "");
  }
  // Its check would make it look larger than it is in the end.
  if (plan.handing == Handing::Takes && plan.inlineAttributeAt)
    out.edits.insert(plan.inlineAttributeAt, "__attribute__((__always_inline__)) ");
}

} // namespace parlance
