// Writes the code that keeps the set of active sentences, and tells the runtime of local arrays.
#include "instrumenter/pass/emit/output.h"

#include <llvm/ADT/STLExtras.h>

using std::string;
using std::to_string;

namespace parlance {
namespace {

const string leave = "__parlance_leave(__parlance_depth);";

void emitSuballocation(Span call, const string &arguments, const Output &out) {
  if (out.expansion.isCxx())
    return out.edits.wrap(call, Layer::Entry, "::__parlance_suballocated(", "," + arguments + ")");
  string block = "__parlance_block" + to_string(call.begin);
  out.edits.wrap(call, Layer::Entry, "({__auto_type " + block + "=",
                 ";__parlance_suballocate(" + block + "," + arguments + ");" + block + ";})");
}

void emitCallSite(Span span, const CallSite &callSite, const Output &out) {
  unsigned offset = callSite.kind == CallSite::Statement ? callSite.scope : span.begin;
  string slot = to_string(out.table.addCall(callSite, offset));
  string push = "__parlance_call(" + slot + ",__parlance_depth)";
  if (!callSite.suballocationSize.empty())
    emitSuballocation(span, slot + ",__parlance_depth," + callSite.suballocationSize, out);
  switch (callSite.kind) {
  case CallSite::Value: return out.edits.wrap(span, Layer::CallSite, "((void)" + push + ",", ")");
  case CallSite::Statement: return out.edits.wrap(span, Layer::Construct, "{" + push + ";", "}");
  case CallSite::Declaration: return out.edits.insert(span.begin, push + ";");
  case CallSite::Declarator:
    return out.edits.insert(span.end, "*__parlance_d" + slot + "=((void)" + push + ",nullptr),");
  case CallSite::Initializer:
    return out.edits.wrap(span, Layer::CallSite, "((void)::__parlance_initializer(" + slot + "),",
                          ")");
  }
}

void emitReturn(Span statement, const Frame::Return &how, const Output &out) {
  if (how.kind == Frame::Return::Before)
    return out.edits.wrap(statement, Layer::Return, "{" + leave, "}");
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

// More braces would stop gcc from building a returned local in place. But some pragmas, and
// declarations of labels, must come first in their block.
bool takesCodeInside(Span body, const Expansion &expansion) {
  llvm::StringRef first = expansion.text().drop_front(expansion.skipBlanks(body.begin + 1));
  return expansion.isCxx() && !first.starts_with("__label__") &&
         (!first.starts_with("#pragma") || first.starts_with("#pragma omp"));
}

void emitFrame(unsigned start, const Frame &frame, const Plan &plan, const Output &out) {
  bool hasCalls =
      llvm::any_of(plan.callSites, [&](const auto &m) { return m.second.frame == start; });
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
  if (holdsArrays)
    opening =
        "unsigned __parlance_arrays __attribute__((__cleanup__(__parlance_forget_stack_arrays)))"
        "=__parlance_stack_arrays();" +
        opening;
  if (hasCalls) opening = "unsigned long __parlance_depth=__parlance_enter();" + opening;
  if (opening.empty()) return;
  string closing = hasCalls && frame.leavesAtEnd ? leave : "";
  if (start == plan.frames.begin()->first && takesCodeInside(frame.body, out.expansion))
    out.edits.line(frame.body, opening, closing);
  else
    out.edits.wrap(frame.body, plan.splits.count(frame.body) ? Layer::Frame : Layer::OuterFrame,
                   "{" + opening, closing + "}");
  if (hasCalls)
    for (const auto &[statement, how] : frame.returns) emitReturn(statement, how, out);
}

} // namespace

void emitSentences(const Plan &plan, const Output &out) {
  for (const auto &[span, callSite] : plan.callSites) emitCallSite(span, callSite, out);
  for (const auto &[start, frame] : plan.frames)
    if (start) emitFrame(start, frame, plan, out);
  for (const auto &[whole, split] : plan.splits) {
    string marker = out.expansion.marker(split.pragma.begin);
    out.edits.wrap(whole, Layer::Region, marker + split.outer + marker + "{", "}");
    out.edits.replace(split.pragma, split.inner);
  }
}

} // namespace parlance
