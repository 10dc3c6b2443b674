// Writes the code that keeps the set of active sentences, and tells the runtime of local arrays.
#include "instrumenter/pass/emit/output.h"

#include <llvm/ADT/STLExtras.h>

using std::string;
using std::to_string;

namespace parlance {
namespace {

const string leave = "__parlance_leave(__parlance_depth);";

void emitCarving(Span call, const string &arguments, const Output &out) {
  if (out.expansion.isCxx())
    return out.edits.wrap(call, Layer::Entry, "::__parlance_carved(", "," + arguments + ")");
  string piece = "__parlance_piece" + to_string(call.begin);
  out.edits.wrap(call, Layer::Entry, "({__auto_type " + piece + "=",
                 ";__parlance_carve(" + piece + "," + arguments + ");" + piece + ";})");
}

void emitMark(Span span, const Mark &mark, const Output &out) {
  unsigned offset = mark.kind == Mark::Statement ? mark.scope : span.begin;
  string slot = to_string(out.table.addCall(mark, offset));
  string push = "__parlance_call(" + slot + ",__parlance_depth)";
  if (!mark.pieceSize.empty()) emitCarving(span, slot + ",__parlance_depth," + mark.pieceSize, out);
  switch (mark.kind) {
  case Mark::Value: return out.edits.wrap(span, Layer::Mark, "((void)" + push + ",", ")");
  case Mark::Statement: return out.edits.wrap(span, Layer::Construct, "{" + push + ";", "}");
  case Mark::Declaration: return out.edits.insert(span.begin, push + ";");
  case Mark::Declarator:
    return out.edits.insert(span.end, "*__parlance_d" + slot + "=((void)" + push + ",nullptr),");
  case Mark::Initializer:
    return out.edits.wrap(span, Layer::Mark, "((void)::__parlance_initializer(" + slot + "),", ")");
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

void emitFrame(unsigned start, const Frame &frame, const Outline &outline, const Output &out) {
  bool marks = llvm::any_of(outline.marks, [&](const auto &m) { return m.second.frame == start; });
  bool holdsArrays = false;
  string opening;
  for (const auto &[offset, announcement] : outline.announcements) {
    if (announcement.frame != start) continue;
    holdsArrays |= announcement.onStack;
    string code = announcementCode(announcement, out);
    if (announcement.where == Announcement::InBody)
      out.edits.wrap(announcement.body, Layer::Iteration, "{" + code, "}");
    else if (announcement.where == Announcement::InFrame || offset == start + 1)
      opening += code;
    else
      out.edits.insert(offset, code);
  }
  if (holdsArrays)
    opening =
        "unsigned __parlance_arrays __attribute__((__cleanup__(__parlance_forget_stack_arrays)))"
        "=__parlance_stack_arrays();" +
        opening;
  if (marks) opening = "unsigned long __parlance_depth=__parlance_enter();" + opening;
  if (opening.empty()) return;
  string closing = marks && frame.leavesAtEnd ? leave : "";
  if (start == outline.frames.begin()->first && takesCodeInside(frame.body, out.expansion))
    out.edits.line(frame.body, opening, closing);
  else
    out.edits.wrap(frame.body, outline.splits.count(frame.body) ? Layer::Frame : Layer::OuterFrame,
                   "{" + opening, closing + "}");
  if (marks)
    for (const auto &[statement, how] : frame.returns) emitReturn(statement, how, out);
}

} // namespace

void emitSentences(const Outline &outline, const Output &out) {
  for (const auto &[span, mark] : outline.marks) emitMark(span, mark, out);
  for (const auto &[start, frame] : outline.frames)
    if (start) emitFrame(start, frame, outline, out);
  for (const auto &[whole, split] : outline.splits) {
    string marker = out.expansion.marker(split.pragma.begin);
    out.edits.wrap(whole, Layer::Region, marker + split.outer + marker + "{", "}");
    out.edits.replace(split.pragma, split.inner);
  }
}

} // namespace parlance
