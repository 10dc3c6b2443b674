// Writes the code that keeps the set of active sentences, and tells the runtime of local arrays.
#include "format/probes.h"
#include "instrumenter/pass/emit/handing.h"

#include <llvm/ADT/STLExtras.h>

using std::string;
using std::to_string;

namespace parlance {
namespace {

const string leave = "__parlance_leave(__parlance_frame);";
const string release = "__parlance_frame=__parlance_release(__parlance_frame);";

// The callee number by which a frame's code knows that probed code has called it.
string ownNumber(const Plan &plan, unsigned frame) {
  bool isOutlined = frame && frame != plan.frames.begin()->first;
  return to_string(isOutlined ? +__parlance_callee_handed_on : plan.calleeNumber);
}

string hold(const string &slot, const string &frame, const CallSite &callSite, const Plan &plan) {
  return "__parlance_hold(" + slot + "," + frame + "," + to_string(callSite.calleeNumber) + "," +
         ownNumber(plan, callSite.frame) + ")";
}

// Returns the declaration that it needs.
string emitSuballocation(Span call, const CallSite &callSite, const string &frame, const Plan &plan,
                         const Output &out) {
  string slot = to_string(out.table.addCall(callSite, call.begin));
  string held = "__parlance_held" + slot, block = "__parlance_block" + slot;
  string arguments = slot + "," + held + "," + callSite.suballocationSize;
  out.edits.wrap(call, Layer::CallSite,
                 "((void)(" + held + "=" + hold(slot, frame, callSite, plan) + "),", ")");
  if (out.expansion.isCxx())
    out.edits.wrap(call, Layer::Entry, "::__parlance_suballocated(", "," + arguments + ")");
  else
    out.edits.wrap(call, Layer::Entry, "({__auto_type " + block + "=",
                   ";__parlance_suballocate(" + block + "," + arguments + ");" + block + ";})");
  return "unsigned long " + held + "=0;";
}

void emitCallSite(Span span, const CallSite &callSite, const Plan &plan, const Checks &checks,
                  const Output &out) {
  bool startsScope = callSite.kind == CallSite::Statement || callSite.kind == CallSite::Construct;
  string slot = to_string(out.table.addCall(callSite, startsScope ? callSite.scope : span.begin));
  string callee = to_string(callSite.calleeNumber);
  string push = Weight{checks.weightAt(callSite.frame, span).guard,
                       "__parlance_call(" + slot + ",__parlance_frame," + callee + ")"}
                    .orZero();
  if (callSite.handsWeight) emitHanding(span, checks.weightAt(callSite.frame, span).value, out);
  switch (callSite.kind) {
  case CallSite::Value: return out.edits.wrap(span, Layer::CallSite, "((void)" + push + ",", ")");
  case CallSite::Statement: return out.edits.wrap(span, Layer::Construct, "{" + push + ";", "}");
  case CallSite::Construct:
    return out.edits.wrap(
        span, Layer::Construct,
        "{unsigned long __parlance_held=" + hold(slot, "__parlance_frame", callSite, plan) + ";",
        "__parlance_let_go(__parlance_held);}");
  case CallSite::Declaration: return out.edits.insert(span.begin, push + ";");
  case CallSite::Declarator:
    return out.edits.insert(span.end, "*__parlance_d" + slot + "=((void)" + push + ",nullptr),");
  case CallSite::Initializer:
    string check = to_string(out.table.addCheck(0));
    return out.edits.wrap(span, Layer::CallSite,
                          "((void)::__parlance_initializer(" + slot + "," + givenCode(plan) + "," +
                              check + "," + callee + "," + ownNumber(plan, 0) + "),",
                          ")");
  }
}

bool hasProbesIn(Span span, const Plan &plan) {
  auto probe = plan.probes.lower_bound({{span.begin, UINT_MAX}, 0});
  return (probe != plan.probes.end() && span.holds(probe->first.span.begin)) ||
         !startingIn(plan.callSites, span).empty() ||
         !startingIn(plan.redirectedCalls, span).empty();
}

void emitReturn(Span statement, const Frame::Return &how, const Plan &plan, const Output &out) {
  bool isLast = !hasProbesIn(statement, plan);
  if (isLast || how.kind == Frame::Return::Released)
    return out.edits.wrap(statement, Layer::Return, "{" + (isLast ? leave : release), "}");
  bool value = how.kind == Frame::Return::AfterValue;
  string keep = out.expansion.isCxx() ? "auto __parlance_result=("
                                      : "__auto_type __parlance_result=((void)0,";
  out.edits.replace({statement.begin, statement.begin + unsigned(sizeof "return" - 1)}, "");
  out.edits.wrap({statement.begin, how.value.end}, Layer::Return, value ? "{" + keep : "{(", ")");
  out.edits.wrap(statement, Layer::Return, "",
                 leave + (value ? "return __parlance_result;}" : "return;}"));
}

string announcementCode(const Announcement &announcement, const Output &out) {
  table_array &entry = out.table.array(announcement.array);
  if (entry.slot == TABLE_NONE) entry.slot = out.table.addSlot(0);
  string where = announcement.address + "," + announcement.size + ");";
  if (!announcement.onStack)
    return "__parlance_static_array(" + to_string(entry.slot) + "," + where;
  return "__parlance_stack_array(" + to_string(entry.slot) + ",__parlance_arrays+" +
         to_string(announcement.index) + "," + where;
}

// Those of the frame that starts at `start`. Returns what goes at its top.
string emitAnnouncements(unsigned start, const Plan &plan, const Output &out) {
  bool holdsArrays = false;
  string opening;
  for (const auto &[offset, announcement] : plan.announcements) {
    if (announcement.frame != start) continue;
    holdsArrays |= announcement.onStack;
    string code = announcementCode(announcement, out);
    if (!announcement.body.empty())
      out.edits.wrap(announcement.body, Layer::Iteration, "{" + code, "}");
    else if (offset == start || offset == start + 1)
      opening += code;
    else
      out.edits.insert(offset, code);
  }
  if (!holdsArrays) return opening;
  return "unsigned __parlance_arrays __attribute__((__cleanup__(__parlance_forget_stack_arrays)))"
         "=__parlance_stack_arrays();" +
         opening;
}

// Declares the frame, and the variables of the checks in it.
string prologueOf(const Check &check, bool hasCalls, const Plan &plan, const Checks &checks) {
  string index = to_string(check.index);
  string given = checks.entry == Entry::Checked ? givenCode(plan) : givenWeightName;
  string answer = "__parlance_begin(" + index + "," + ownNumber(plan, check.frame) + ")";
  string handed =
      given + "<<__parlance_weight_shift" + (hasCalls ? "|__parlance_enter(" + given + ")" : "");
  if (checks.entry == Entry::Accumulating)
    answer = handed;
  else if (checks.entry == Entry::Forwarded || plan.handing == Handing::Takes)
    answer = given + "==~0UL?" + answer + ":" + handed;
  if (checks.entry == Entry::Checked && !check.hasCleanCopy)
    answer = "__builtin_expect(" + dueCode(plan, check.index) + ",0)?(" + answer + "):0";
  string code = "unsigned long __parlance_answer=" + answer + "," + check.variable +
                "=__parlance_answer>>__parlance_weight_shift,"
                "__parlance_frame=(unsigned short)__parlance_answer;";
  if (!check.jumpTargets.empty()) code += check.ofJumps().declare(check.aroundJumps());
  // A jump may lead into a loop, past the start of its countdown.
  for (const auto &[start, inner] : checks.ofLoops) {
    if (inner.frame != check.frame) continue;
    code += inner.ofLoop().declare({check.variable, check.variable});
    if (!inner.jumpTargets.empty())
      code += inner.ofJumps().declare({check.variable, check.variable});
  }
  return code;
}

void emitFrame(unsigned start, const Frame &frame, const string &declarations, const Plan &plan,
               const Checks &checks, const Output &out) {
  bool hasCalls =
      llvm::any_of(plan.callSites, [&](const auto &m) { return m.second.frame == start; });
  auto check = checks.ofFrames.find(start);
  bool isChecked = check != checks.ofFrames.end(), isFunction = start == plan.frames.begin()->first;
  string opening = (isChecked ? prologueOf(check->second, hasCalls, plan, checks) : "") +
                   declarations + emitAnnouncements(start, plan, out);
  if (opening.empty()) return;
  bool leaves = isChecked && isFunction && (hasCalls || checks.entry != Entry::Accumulating);
  string closing = leaves ? leave : "";
  if (isFunction)
    out.edits.enclose(frame.span, Layer::OuterFrame, opening, closing);
  else
    out.edits.wrap(frame.span, plan.splits.count(frame.span) ? Layer::Frame : Layer::OuterFrame,
                   "{" + opening, closing + "}");
  if (!leaves) return;
  for (const auto &[statement, how] : frame.returns) emitReturn(statement, how, plan, out);
  for (Span call : frame.tailCalls) out.edits.wrap(call, Layer::Return, "{" + release, "return;}");
}

} // namespace

void emitSentences(const Plan &plan, const Output &out, const Checks &checks) {
  std::map<unsigned, string> declarations; // by frame
  for (const auto &[span, callSite] : plan.callSites)
    if (callSite.suballocationSize.empty())
      emitCallSite(span, callSite, plan, checks, out);
    else
      declarations[callSite.frame] +=
          emitSuballocation(span, callSite, "__parlance_frame", plan, out);
  for (const auto &[whole, scope] : plan.handingLoops)
    if (auto loop = plan.loops.find(scope); loop != plan.loops.end())
      emitRangeHanding(loop->second, checks.weightAt(loop->second.frame, whole).value, out);
  for (const auto &[start, frame] : plan.frames)
    if (start) emitFrame(start, frame, declarations[start], plan, checks, out);
  for (const auto &[whole, split] : plan.splits) {
    string marker = out.expansion.marker(split.pragma.begin);
    out.edits.wrap(whole, Layer::Region, marker + split.outer + marker + "{", "}");
    out.edits.replace(split.pragma, split.inner);
  }
}

string emitCleanSentences(const Plan &plan, const Output &out, unsigned frame, Span body,
                          bool isInProbedFrame) {
  string declarations, opening = emitAnnouncements(frame, plan, out);
  for (const auto &[span, callSite] : startingIn(plan.callSites, body))
    if (callSite.handsWeight)
      emitHanding(span, "0", out);
    else if (!callSite.suballocationSize.empty())
      declarations +=
          emitSuballocation(span, callSite, isInProbedFrame ? "__parlance_frame" : "0", plan, out);
  for (const auto &[whole, scope] : startingIn(plan.handingLoops, body))
    if (auto loop = plan.loops.find(scope); loop != plan.loops.end())
      emitRangeHanding(loop->second, "0", out);
  if (!isInProbedFrame) return declarations + opening;
  for (const auto &[statement, how] : startingIn(plan.frames.at(frame).returns, body))
    out.edits.wrap(statement, Layer::Return, "{" + leave + "__parlance_frame=0;", "}");
  return declarations;
}

} // namespace parlance
