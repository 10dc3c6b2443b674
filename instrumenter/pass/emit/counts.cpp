// Writes the code that counts: locals and a flush around each counting loop, and inline probes
// for the rest. A clone adds to its caller's accumulators, and has no slots of its own.
#include "instrumenter/pass/emit/clone_writer.h"
#include "instrumenter/pass/emit/requests.h"

using std::string;
using std::to_string;

namespace parlance {
namespace {

// Around code whose counts are right only once it has run to its end.
const string beginsPending = "__parlance_pending(1)", endsPending = "__parlance_pending(-1)";

// In a branch, keeping the stride could stop the loop from vectorising.
bool measuresStride(const Probe &probe) { return probe.leads && !probe.strideCode.empty(); }

class CountWriter {
public:
  CountWriter(const Plan &plan, const Output &output, const Checks &checks,
              CloneWriter &cloneWriter, Clone *clone)
      : plan(plan), out(output), checks(checks), cloneWriter(cloneWriter), clone(clone),
        inserter(plan, output) {}

  Flushes write() {
    std::map<unsigned, Instances> byLoop; // zero for the inline probes
    for (ProbeInstance &probe : instancesOf(plan)) {
      if (!clone && !probe.canCount()) addUncounted(probe);
      if (!probe.canCount()) continue;
      if (probe.insertion.kind == Insertion::Range) inserter.nameElement(probe);
      byLoop[probe.countingLoop].push_back(std::move(probe));
    }
    if (!clone)
      for (Span assignment : plan.earlyCounts)
        out.edits.wrap(assignment, Layer::Counters, "((void)" + beginsPending + ",(void)(",
                       "),(void)" + endsPending + ")");
    for (const auto &[call, hoisted] : plan.redirectedCalls)
      if (!hoisted.isHoisted)
        cloneWriter.redirectToProbed(call, hoisted, checks.weightAt(hoisted.frame, call),
                                     out.edits);
      else if (clone)
        accumulateCall(call, hoisted);
      else
        byLoop.try_emplace(hoisted.countingLoop);
    for (const auto &[start, probes] : byLoop)
      if (start)
        writeCountingLoop(plan.countingLoops.at(start), probes);
      else if (Totals totals; clone)
        llvm::append_range(clone->instances, count(probes, totals));
      else
        writeInline(probes, checks, inserter, out.table);
    for (const auto &[start, scope] : plan.scopes)
      if (scope.enteredWith)
        out.table.scope(start).entries_slot = out.table.scope(scope.enteredWith).entries_slot;
    return flushes;
  }

private:
  string weightOf(Span span, const RedirectedCall &call) const {
    return checks.weightAt(call.frame, span).value;
  }

  void addUncounted(const ProbeInstance &probe) {
    Site site = probe.site;
    if (probe.role != Probe::Access) return;
    site.verbs = VERB_UNCOUNTED;
    if (site.declared.first) {
      out.table.array(site.declared).flags |= ARRAY_PARTLY_COUNTED;
      site.element.name.clear();
    }
    out.table.addSite(site, probe.scope, probe.key.span.begin, TABLE_NONE);
  }

  // Where one counting loop keeps its totals: in locals, or in accumulators.
  struct Totals {
    const CountingLoop *loop = nullptr; // null for accumulators
    std::map<string, string> counters;
    std::map<string, Instances> addresses;
    string declarations;
  };

  string newAccumulator() {
    return accumulatorsName + ("[" + to_string(clone->accumulators++)) + "]";
  }

  string declare(const char *prefix, Totals &totals) {
    if (!totals.loop) return newAccumulator();
    string name = inserter.fresh(prefix);
    totals.declarations += "unsigned long " + name + "=0;";
    return name;
  }

  // What one run adds to a counter; empty for one. The flush has the rest of the weight.
  string stepOf(const Probe &probe, const Totals &totals) const {
    if (!totals.loop) return stepName;
    return probe.ignoresChecks ? "" : checks.weightWithin(*totals.loop, probe.place());
  }

  string counterFor(const ProbeInstance &probe, Totals &totals) {
    auto [counter, added] = totals.counters.try_emplace(probe.count);
    if (!added) return counter->second;
    string name = counter->second = declare("c", totals);
    string step = stepOf(probe, totals);
    if (!probe.amount.empty()) step += (step.empty() ? "(" : "*(") + probe.amount + ")";
    inserter.run(probe, step.empty() ? "++" + name : name + "+=" + step);
    return name;
  }

  // Compilers vectorise a sum under a condition, but not an assignment. The mean of the addresses
  // is in the array too, even where the base pointer is not.
  string meanAddress(const ProbeInstance &probe, Totals &totals) {
    string base = inserter.fresh("b"), sum = inserter.fresh("o"),
           counter = counterFor(probe, totals);
    totals.declarations += "unsigned long " + base + "=" +
                           inserter.addressOf(probe, probe.baseAtLoop) + "," + sum + "=0;";
    inserter.run(probe, sum + "+=" + inserter.addressOf(probe, probe.address) + "-" + base);
    return base + "+(unsigned long)((long)" + sum + "/(long)(" + counter + "+!" + counter + "))";
  }

  string addressFor(const ProbeInstance &probe, Totals &totals) {
    auto &captures = totals.addresses[probe.captured];
    // What runs in every iteration of a loop has run if anything else in that loop has.
    for (const ProbeInstance &other : captures)
      if (other.block == probe.block ||
          (other.leads && llvm::is_contained(probe.loopsAround, other.leads) && !probe.inHeader))
        return other.captured;
    if (probe.countingLoop && !probe.baseAtLoop.empty() && !probe.site.sizeVaries &&
        !probe.address.empty() && probe.amount.empty() && stepOf(probe, totals).empty())
      return meanAddress(probe, totals);
    string variable = declare("p", totals);
    // A loop's last call may have nothing left to do, and a pointer that is past the array.
    string unless = probe.site.verbs == VERB_HANDS_OVER ? variable
                    : probe.amount.empty()              ? ""
                                                        : variable + "&&!(" + probe.amount + ")";
    inserter.takeAddress(probe, "keep", variable, [&](const string &a) {
      return variable + "=" + (unless.empty() ? "" : unless + "?" + variable + ":") + a;
    });
    return captures.emplace_back(probe).captured = variable;
  }

  string strideFor(const Probe &probe, Totals &totals) {
    auto [variable, added] =
        totals.counters.try_emplace("stride " + probe.block + probe.strideCode);
    if (!added) return variable->second;
    variable->second = inserter.fresh("s");
    totals.declarations += "long " + variable->second + "=0;";
    inserter.run(probe, variable->second + "=" + probe.strideCode);
    return variable->second;
  }

  // Writes the code that counts, and gives the probes the code for their totals.
  Instances count(const Instances &probes, Totals &totals) {
    Instances counted;
    for (const ProbeGroup &group : groupsOf(probes)) {
      auto strided = llvm::find_if(group, measuresStride);
      string address = group.front().needsAddress() ? addressFor(group.front(), totals) : "";
      string counter = counterFor(group.front(), totals);
      for (ProbeInstance probe : group) {
        probe.count = counter;
        if (probe.needsAddress()) probe.captured = address;
        if (strided != group.end() && totals.loop && probe.strideCode == strided->strideCode)
          probe.strides = counter + "*__builtin_labs(" + strideFor(*strided, totals) + ")";
        counted.push_back(std::move(probe));
      }
    }
    return counted;
  }

  void accumulateCall(Span call, const RedirectedCall &hoisted) {
    string accumulators = "(" + (accumulatorsName + ("+" + to_string(clone->accumulators))) + ")";
    clone->accumulators += cloneWriter.cloneOf(hoisted.callee)->accumulators;
    llvm::append_range(
        clone->instances,
        cloneWriter.hoist(call, hoisted, {accumulators, stepName, givenWeightName}, out.edits));
  }

  // Returns the code that moves a counting loop's totals to accumulators.
  string accumulate(Instances instances) {
    string code;
    std::map<string, string> accumulators;
    auto move = [&](string &total, const string &guard, const string &assignment) {
      if (total.empty()) return;
      auto [accumulator, added] = accumulators.try_emplace(guard + total);
      if (added) accumulator->second = newAccumulator();
      // A mean costs a division, so the first will do.
      bool isMean = total.find('/') != string::npos;
      if (added && !guard.empty())
        code += "if(" + guard + (isMean ? "&&!" + accumulator->second : "") + ")";
      if (added) code += accumulator->second + assignment + total + ";";
      total = accumulator->second;
    };
    for (ProbeInstance &instance : instances) {
      move(instance.captured, instance.count, "=");
      move(instance.count, "", string("+=") + stepName + "*");
      move(instance.strides, "", string("+=") + stepName + "*");
    }
    llvm::append_range(clone->instances, instances);
    return code;
  }

  // Returns the code that sends a counting loop's totals, and adds to what goes before the loop.
  string send(const Instances &instances, const CountingLoop &loop, string &opening) {
    Instances weighed, constructs;
    for (const ProbeInstance &probe : instances)
      (probe.ignoresChecks ? constructs : weighed).push_back(probe);
    Weight weight = checks.weightAt(loop.frame, loop.whole);
    string flush = flushOf(weighed, weight, out.table);
    flush += flushOf(constructs, {"", "1"}, out.table);
    bool mayHoldNothing =
        constructs.empty() && !weight.guard.empty() && checks.ofFrames.count(loop.frame);
    string test = mayHoldNothing ? "if(" + weight.guard + ")" : "";
    opening += test + beginsPending + ";";
    return flush + test + endsPending + ";";
  }

  void writeCountingLoop(const CountingLoop &loop, const Instances &probes) {
    Totals totals{&loop};
    // An iteration's own counter comes first, and is the cheapest to keep.
    for (const ProbeInstance &probe : probes)
      if (probe.role == Probe::Iterations) counterFor(probe, totals);
    Instances instances = count(probes, totals);
    for (const auto &[call, hoisted] : plan.redirectedCalls) {
      if (clone || !hoisted.isHoisted || hoisted.countingLoop != loop.whole.begin) continue;
      string accumulators = inserter.fresh("g");
      totals.declarations +=
          "unsigned long " + accumulators + "[" +
          to_string(std::max(1U, cloneWriter.cloneOf(hoisted.callee)->accumulators)) + "]={0};";
      string step = checks.weightWithin(loop, call);
      llvm::append_range(instances, cloneWriter.hoist(call, hoisted,
                                                      {accumulators, step.empty() ? "1" : step,
                                                       weightOf(call, hoisted)},
                                                      out.edits));
    }
    string &flush = flushes[loop.whole.begin];
    flush = clone ? accumulate(instances) : send(instances, loop, totals.declarations);
    out.edits.wrap(loop.whole, Layer::Counters, "{" + totals.declarations, flush + "}");
    for (Span exit : loop.exits) out.edits.wrap(exit, Layer::Exit, "{" + flush, "}");
  }

  const Plan &plan;
  const Output &out;
  const Checks &checks;
  CloneWriter &cloneWriter;
  Clone *clone;
  Inserter inserter;
  Flushes flushes;
};

} // namespace

Flushes emitCounts(const Plan &plan, const Output &output, const Checks &checks,
                   CloneWriter &cloneWriter, Clone *clone) {
  return CountWriter(plan, output, checks, cloneWriter, clone).write();
}

} // namespace parlance
