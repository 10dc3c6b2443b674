// Writes each check, and beside it the clean copy that it can choose.
#include "instrumenter/pass/emit/clone_writer.h"
#include "instrumenter/pass/emit/handing.h"

#include <llvm/ADT/StringExtras.h>

using std::string;
using std::to_string;

namespace parlance {
namespace {

void redirectToCleanClones(const Plan &plan, Span body, const Output &out,
                           CloneWriter &cloneWriter) {
  for (const auto &[span, call] : startingIn(plan.redirectedCalls, body))
    cloneWriter.redirectToClean(span, call, out.edits);
}

class CheckWriter {
public:
  CheckWriter(const Plan &plan, const Output &out, const Checks &checks, CloneWriter &cloneWriter,
              const Flushes &flushes)
      : plan(plan), out(out), checks(checks), cloneWriter(cloneWriter), flushes(flushes) {}

  void write() {
    for (const auto &[start, check] : checks.ofFrames) {
      if (check.hasCleanCopy)
        out.edits.wrap(check.body->span, Layer::Check,
                       "{if(__builtin_expect(" + dueCode(plan, check.index) + ",0)){",
                       "}else" + cleanCopy(check) + "}");
      writeJumpTargets(check);
    }
    for (const auto &[start, check] : checks.ofLoops) {
      writeLoop(check);
      writeJumpTargets(check);
    }
    for (const LoopBody *loop : checks.repeatedLoops)
      out.edits.wrap(loop->whole, Layer::RepeatedLoop,
                     "{if(" + checks.weightAt(loop->frame, loop->whole).guard + "){",
                     "}else" + cleanCopy(loop->whole, *loop, loop->frame, true) + "}");
  }

private:
  bool hasCalls(Span region) const { return !startingIn(plan.callSites, region).empty(); }

  string cleanCopy(const Check &check) {
    return cleanCopy(check.body->span, *check.body, check.frame, check.loop);
  }

  // Its labels are local, since the probed copy has the same.
  string cleanCopy(Span body, const Body &described, unsigned frame, bool isInProbedFrame) {
    Edits edits(out.expansion);
    Output clean{out.expansion, edits, out.table};
    string opening =
        described.labels.empty() ? "" : "__label__ " + llvm::join(described.labels, ",") + ";";
    opening += emitCleanSentences(plan, clean, frame, body, isInProbedFrame);
    if (auto split = plan.splits.find(body); split != plan.splits.end())
      edits.replace(split->second.pragma, split->second.inner);
    redirectToCleanClones(plan, body, clean, cloneWriter);
    if (checks.entry == Entry::Forwarded && plan.clonePlan) keepName(*plan.clonePlan, edits);
    for (const auto &[start, flush] : flushes) {
      const CountingLoop &loop = plan.countingLoops.at(start);
      if (body.holds(loop.whole) || !loop.whole.holds(body)) continue;
      for (Span exit : loop.exits) edits.wrap(exit, Layer::Exit, "{" + flush, "}");
    }
    return "{" + opening + out.expansion.marker(body.begin) + edits.apply(body) +
           out.expansion.marker(body.end - 1) + "}";
  }

  // The header's probes have the weight of the iteration before, and at first that of the entry.
  void writeLoop(const Check &check) {
    const LoopBody &loop = *check.loop;
    out.edits.wrap(loop.whole, Layer::Counters,
                   "{" + check.ofLoop().start(checks.weightAt(loop.frame, loop.whole)), "}");
    string test = check.ofLoop().test(hasCalls(loop.repeated));
    string startOfJumps =
        check.jumpTargets.empty() ? "" : check.ofJumps().start(check.aroundJumps());
    if (check.hasCleanCopy)
      out.edits.wrap(loop.span, Layer::Check, "{if(" + test + "){" + startOfJumps,
                     "}else" + cleanCopy(check) + "}");
    else
      out.edits.wrap(loop.span, Layer::Check, "{(void)(" + test + ");" + startOfJumps, "}");
  }

  void writeJumpTargets(const Check &check) {
    for (const JumpTarget *target : check.jumpTargets) {
      string choice = "(void)(" + check.ofJumps().test(hasCalls(check.body->span)) + ");";
      if (target->isDeclaration)
        out.edits.insert(target->statement.begin, choice);
      else
        out.edits.wrap(target->statement, Layer::Check, "{" + choice, "}");
    }
  }

  const Plan &plan;
  const Output &out;
  const Checks &checks;
  CloneWriter &cloneWriter;
  const Flushes &flushes;
};

} // namespace

void emitCleanFunction(const Plan &plan, const Output &output, CloneWriter &cloneWriter) {
  const auto &[start, frame] = *plan.frames.begin();
  string opening = emitCleanSentences(plan, output, start, frame.span, false);
  if (!opening.empty()) output.edits.wrap(frame.span, Layer::OuterFrame, "{" + opening, "}");
  redirectToCleanClones(plan, frame.span, output, cloneWriter);
}

void emitChecks(const Plan &plan, const Output &output, const Checks &checks,
                CloneWriter &cloneWriter, const Flushes &flushes) {
  CheckWriter(plan, output, checks, cloneWriter, flushes).write();
}

} // namespace parlance
