// Works outwards from the innermost loops, and then gives each check its place in the table.
#include "instrumenter/pass/emit/checks.h"

#include "format/probes.h"
#include "instrumenter/pass/emit/handing.h"

#include <llvm/ADT/STLExtras.h>

using std::string;
using std::to_string;

namespace parlance {
namespace {

// Each level is one more copy of the innermost text to compile, and outer ones save little.
constexpr unsigned mostLevelsOfCleanCopies = 2;

// Offsets at which the probed copy costs more than a counter, by frame.
using Costs = std::map<unsigned, std::set<unsigned>>;

Costs costsOf(const Plan &plan) {
  Costs costs;
  auto add = [&](unsigned frame, unsigned countingLoop, Span place) {
    costs[frame].insert(countingLoop ? countingLoop : place.begin);
  };
  for (const auto &[key, probe] : plan.probes)
    if (probe.canCount() && !probe.ignoresChecks)
      add(probe.frame, probe.countingLoop, probe.place());
  for (const auto &[span, callSite] : plan.callSites)
    if (callSite.kind != CallSite::Construct) add(callSite.frame, 0, span);
  for (const auto &[span, call] : plan.redirectedCalls)
    add(call.frame, call.isHoisted ? call.countingLoop : 0, span);
  for (const auto &[start, target] : plan.jumpTargets) add(target.frame, 0, target.statement);
  return costs;
}

// Counters in branches cost a loop more than a check does, unless it is one that vectorises.
bool hasCostlyCounters(const Plan &plan, unsigned scope, const LoopBody &loop) {
  auto isScattered = [](unsigned pattern) {
    return pattern == PATTERN_IRREGULAR || pattern == PATTERN_UNKNOWN;
  };
  bool branches = false, isScalar = !loop.runsToItsBound;
  for (auto each = plan.probes.lower_bound({{loop.span.begin, UINT_MAX}, 0});
       each != plan.probes.end() && each->first.span.begin < loop.span.end; ++each) {
    const Probe &probe = each->second;
    if (probe.role != Probe::Access || !probe.canCount()) continue;
    branches |= probe.leads != scope;
    isScalar |= isScattered(probe.site.pattern) ||
                (probe.leads != scope && probe.site.verbs & VERB_WRITES && !loop.hasMaskedStores);
  }
  // A callee's accumulators are in memory, and may be in any of its branches.
  for (const auto &[span, call] : startingIn(plan.redirectedCalls, loop.span)) {
    branches = true;
    isScalar |= call.patterns.empty() || llvm::any_of(call.patterns, [&](const auto &each) {
                  return isScattered(each.second.kind);
                });
  }
  // Deeper in a nest, the checks further out have enough iterations to choose from.
  auto isAround = [&](const auto &other) {
    return other.second.frame == loop.frame && !other.second.isBounded &&
           other.second.span.holds(loop.whole);
  };
  return branches && isScalar &&
         unsigned(llvm::count_if(plan.loops, isAround)) < mostLevelsOfCleanCopies;
}

// With the levels of checks that each one has, itself included.
std::map<const LoopBody *, unsigned> chooseLoops(const Plan &plan) {
  Costs costs = costsOf(plan);
  std::map<const LoopBody *, unsigned> chosen;
  std::map<unsigned, unsigned> levels; // of the outermost so far, by their bodies' starts
  for (const auto &[scope, loop] : llvm::reverse(plan.loops)) {
    std::set<unsigned> &own = costs[loop.frame];
    auto first = own.lower_bound(loop.repeated.begin);
    bool isCostly = first != own.end() && loop.repeated.holds(*first);
    bool jumpsBack = plan.jumpTargets.lower_bound(loop.span.begin) !=
                     plan.jumpTargets.lower_bound(loop.span.end);
    if (loop.isBounded && !jumpsBack) continue;
    if (!loop.takesCheck || !(isCostly || hasCostlyCounters(plan, scope, loop))) {
      // Its counters are cheap only if it is long, which the next loop out can tell.
      own.insert(loop.whole.begin);
      continue;
    }
    own.erase(own.lower_bound(loop.span.begin), own.lower_bound(loop.span.end));
    auto inner =
        llvm::make_range(levels.lower_bound(loop.span.begin), levels.lower_bound(loop.span.end));
    unsigned level = 1;
    for (const auto &[start, below] : inner) level = std::max(level, below + 1);
    levels.erase(inner.begin(), inner.end());
    chosen[&loop] = levels[loop.span.begin] = level;
  }
  return chosen;
}

uint64_t traitsOf(Span body, const Plan &plan) {
  if (plan.isInterpreter) return __parlance_trait_only_exact;
  auto loops =
      llvm::make_range(plan.loops.lower_bound(body.begin), plan.loops.lower_bound(body.end));
  bool isLong =
      llvm::any_of(loops, [](const auto &each) { return !each.second.isBounded; }) ||
      plan.jumpTargets.lower_bound(body.begin) != plan.jumpTargets.lower_bound(body.end) ||
      llvm::any_of(startingIn(plan.redirectedCalls, body),
                   [](const auto &each) { return each.second.isHoisted; });
  return isLong ? 0 : __parlance_trait_is_short;
}

string factorsOf(const Check &check) {
  return check.jumpTargets.empty() ? check.variable : check.variable + "*" + check.ofJumps().weight;
}

// To follow the check's own factors.
string factorsAround(const Check &check) {
  string factors;
  for (const Check *outer = check.outer; outer; outer = outer->outer)
    factors += "*" + factorsOf(*outer);
  return factors;
}

} // namespace

// Under a weight of zero it never runs out.
string Countdown::start(const Weight &around) const {
  string condition = around.guard.empty() ? "1" : around.guard;
  return weight + "=" + condition + "!=0;" + weight + "_left=" + weight + "?0:~0UL>>1;" + weight +
         "_answer=-(" + around.value + ");";
}

string Countdown::declare(const Weight &around) const {
  return "unsigned long " + weight + "=0," + weight + "_answer=0;long " + weight + "_left=0;" +
         start(around);
}

Weight Check::aroundJumps() const { return {variable, variable + factorsAround(*this)}; }

// It runs out once more after each probed iteration, so a clean one has nothing to set.
string Countdown::test(bool hasCalls) const {
  return "__builtin_expect(--" + weight + "_left<0,0)&&((" + weight + "=__parlance_iterate(" +
         to_string(index) + ",&" + weight + "_left,&" + weight + "_answer))" +
         (hasCalls ? "||__parlance_forget_call(__parlance_frame))" : ")");
}

Checks::Checks(const Plan &plan, Entry entry, TableBuilder &table) : entry(entry) {
  if (plan.scopes.empty() || (entry == Entry::Checked && !plan.hasProbes())) return;
  for (const auto &[start, frame] : plan.frames) {
    if (!start || !frame.takesLocals) continue;
    Check &check = ofFrames[start] = {&frame, nullptr, nullptr, start};
    check.variable = "__parlance_weight" + to_string(start);
    check.hasCleanCopy = entry == Entry::Checked && frame.canRepeat;
    if (entry != Entry::Accumulating)
      check.index = table.addCheck(frame.scope, traitsOf(frame.span, plan));
  }
  if (entry == Entry::Accumulating) return;
  if (llvm::any_of(plan.probes,
                   [&](const auto &each) { return !ofFrames.count(each.second.frame); })) {
    unsigned index = table.addCheck(plan.scopes.begin()->first);
    loose = {dueCode(plan, index),
             "__parlance_weigh(" + to_string(index) + "," + givenCode(plan) + ")"};
  }
  addLoops(plan, table);
  findRepeatedLoops(plan);
  for (const auto &[start, target] : plan.jumpTargets)
    if (auto *check = const_cast<Check *>(checkAt(target.frame, target.statement))) {
      if (check->jumpTargets.empty()) check->jumpIndex = table.addCheck(check->body->scope);
      check->jumpTargets.push_back(&target);
    }
}

void Checks::addLoops(const Plan &plan, TableBuilder &table) {
  std::map<const LoopBody *, unsigned> chosen = chooseLoops(plan);
  for (const auto &[scope, loop] : plan.loops) {
    const Check *outer = chosen.count(&loop) ? checkAt(loop.frame, loop.whole) : nullptr;
    if (!outer) continue;
    ofLoops[loop.repeated.begin] = {&loop,
                                    &loop,
                                    outer,
                                    loop.frame,
                                    table.addCheck(scope, traitsOf(loop.span, plan)),
                                    "__parlance_weight" + to_string(scope) + "_loop",
                                    loop.canRepeat && chosen[&loop] <= mostLevelsOfCleanCopies};
  }
}

// A loop that has a check and a clean copy of its body needs no more, unless it might vectorise.
void Checks::findRepeatedLoops(const Plan &plan) {
  for (auto each = plan.loops.begin(); each != plan.loops.end(); ++each) {
    const LoopBody &loop = each->second;
    const Check *around = checkAt(loop.frame, loop.whole);
    if (!around || around->body->canRepeat || loop.isBounded || !loop.canRepeatWhole ||
        (!repeatedLoops.empty() && repeatedLoops.back()->whole.holds(loop.whole)) ||
        weightAt(loop.frame, loop.whole).guard.empty())
      continue;
    auto own = ofLoops.find(loop.repeated.begin);
    bool isInnermost =
        std::next(each) == plan.loops.end() || !loop.span.holds(std::next(each)->second.whole);
    if (own == ofLoops.end() || !own->second.hasCleanCopy || isInnermost)
      repeatedLoops.push_back(&loop);
  }
}

const Check *Checks::checkAt(unsigned frame, Span place) const {
  auto own = ofFrames.find(frame);
  if (own == ofFrames.end()) return nullptr;
  for (auto next = ofLoops.upper_bound(place.begin); next != ofLoops.begin();) {
    const Check *check = &(--next)->second;
    if (check->frame != frame) continue;
    while (check->loop && !check->loop->repeated.holds(place)) check = check->outer;
    return check;
  }
  return &own->second;
}

Weight Checks::weightAt(unsigned frame, Span place) const {
  const Check *innermost = checkAt(frame, place);
  if (!innermost) return loose;
  Weight weight{"", factorsOf(*innermost)};
  bool isAlwaysProbed = innermost->loop
                            ? innermost->hasCleanCopy && innermost->body->span.holds(place)
                            : innermost->hasCleanCopy ||
                                  (entry == Entry::Forwarded && frame == ofFrames.begin()->first);
  if (!isAlwaysProbed || !innermost->jumpTargets.empty()) weight.guard = weight.value;
  weight.value += factorsAround(*innermost);
  return weight;
}

Weight Checks::weightOf(const Probe &probe) const {
  return probe.ignoresChecks ? Weight{"", "1"} : weightAt(probe.frame, probe.place());
}

string Checks::weightWithin(const CountingLoop &loop, Span place) const {
  string product;
  const Check *around = checkAt(loop.frame, loop.whole);
  for (const Check *check = checkAt(loop.frame, place); check && check != around;
       check = check->outer)
    product += (product.empty() ? "" : "*") + factorsOf(*check);
  return product;
}

} // namespace parlance
