// Writes the code that counts: locals and a flush around each counting loop, and inline probes
// for the rest. A clone adds to its caller's accumulators, and has no slots of its own.
#include "instrumenter/pass/emit/flush.h"
#include "instrumenter/pass/emit/inline_probes.h"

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
  // `clone` is null for the original.
  CountWriter(const Plan &plan, const Output &output, CloneWriter &cloneWriter, Clone *clone)
      : plan(plan), out(output), cloneWriter(cloneWriter), clone(clone), probes(probesOf(plan)),
        inserter(plan, output) {}

  void write() {
    for (const KeyedProbe &keyed : probes) {
      if (!clone && !canCount(keyed.probe)) addUncounted(keyed);
      if (canCount(keyed.probe) && keyed.probe.insertion.kind == Insertion::Range)
        inserter.nameElement(keyed.probe);
    }
    if (!clone)
      for (Span assignment : plan.earlyCounts)
        out.edits.wrap(assignment, Layer::Counters, "((void)" + beginsPending + ",(void)(",
                       "),(void)" + endsPending + ")");
    std::map<unsigned, std::vector<ProbeGroup>> byLoop = groupsByLoop(probes);
    for (const auto &[call, hoisted] : plan.hoistedCalls)
      if (clone)
        accumulateCall(call, hoisted);
      else
        byLoop.try_emplace(hoisted.countingLoop);
    for (const auto &[countingLoop, groups] : byLoop)
      if (countingLoop)
        writeCountingLoop(plan.countingLoops.at(countingLoop), groups);
      else if (clone)
        accumulateInline(groups);
      else
        writeInline(groups, inserter, out.table);
    for (const auto &[start, scope] : plan.scopes)
      if (scope.enteredWith)
        out.table.scope(start).entries_slot = out.table.scope(scope.enteredWith).entries_slot;
  }

private:
  void addUncounted(const KeyedProbe &keyed) {
    Site site = keyed.probe.site;
    if (keyed.probe.role != Probe::Access) return;
    site.verbs = VERB_UNCOUNTED;
    if (site.declared.first) {
      out.table.array(site.declared).flags |= ARRAY_PARTLY_COUNTED;
      site.element.name.clear();
    }
    out.table.addSite(site, keyed.probe.scope, keyed.key.span.begin, TABLE_NONE);
  }

  // Where one counting loop keeps its totals: in locals, or in accumulators.
  struct Totals {
    std::map<string, string> counters;
    std::map<string, std::vector<std::pair<const Probe *, string>>> addresses;
    string declarations;
    string work = "1";
    bool areAccumulators = false;
  };

  string newAccumulator() {
    return accumulatorsName + ("[" + to_string(clone->accumulators++)) + "]";
  }

  string declare(const char *prefix, Totals &totals) {
    if (totals.areAccumulators) return newAccumulator();
    string name = inserter.fresh(prefix);
    totals.declarations += "unsigned long " + name + "=0;";
    return name;
  }

  string counterFor(const KeyedProbe &keyed, Totals &totals) {
    auto [counter, added] = totals.counters.try_emplace(counterName(keyed));
    if (!added) return counter->second;
    const Probe &probe = keyed.probe;
    string name = counter->second = declare("c", totals);
    inserter.run(probe, probe.amount.empty() ? "++" + name : name + "+=" + probe.amount);
    if (probe.role == Probe::Iterations) totals.work += "+" + name;
    return name;
  }

  // Compilers vectorise a sum under a condition, but not an assignment. The mean of the addresses
  // is in the array too, even where the base pointer is not.
  string meanAddress(const KeyedProbe &keyed, Totals &totals) {
    const Probe &probe = keyed.probe;
    string base = inserter.fresh("b"), sum = inserter.fresh("o"),
           counter = counterFor(keyed, totals);
    totals.declarations += "unsigned long " + base + "=" +
                           inserter.addressOf(probe, probe.baseAtLoop) + "," + sum + "=0;";
    inserter.run(probe, sum + "+=" + inserter.addressOf(probe, probe.address) + "-" + base);
    return base + "+(unsigned long)((long)" + sum + "/(long)(" + counter + "+!" + counter + "))";
  }

  string addressFor(const KeyedProbe &keyed, Totals &totals) {
    const Probe &probe = keyed.probe;
    auto &captures = totals.addresses[addressName(keyed)];
    // What runs in every iteration of a loop has run if anything else in that loop has.
    for (const auto &[other, variable] : captures)
      if (other->block == probe.block ||
          (other->leads && llvm::is_contained(probe.loopsAround, other->leads) && !probe.inHeader))
        return variable;
    if (probe.countingLoop && !probe.baseAtLoop.empty() && !probe.site.sizeVaries &&
        !probe.address.empty() && probe.amount.empty())
      return meanAddress(keyed, totals);
    string variable = declare("p", totals);
    // A loop's last call may have nothing left to do, and a pointer that is past the array.
    string unless = probe.site.verbs == VERB_HANDS_OVER ? variable
                    : probe.amount.empty()              ? ""
                                                        : variable + "&&!(" + probe.amount + ")";
    inserter.takeAddress(probe, "keep", variable, [&](const string &a) {
      return variable + "=" + (unless.empty() ? "" : unless + "?" + variable + ":") + a;
    });
    captures.emplace_back(&probe, variable);
    return variable;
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

  // Writes the code that counts a group, and says where its totals are.
  std::vector<ProbeInstance> count(const ProbeGroup &group, Totals &totals) {
    auto strided =
        llvm::find_if(group, [](const KeyedProbe *m) { return measuresStride(m->probe); });
    string address = group.front()->probe.needsAddress() ? addressFor(*group.front(), totals) : "";
    string counter = counterFor(*group.front(), totals);
    std::vector<ProbeInstance> instances = instancesOf(group);
    for (ProbeInstance &instance : instances) {
      instance.count = counter;
      if (instance.probe.needsAddress()) instance.address = address;
      if (strided != group.end() && !totals.areAccumulators &&
          instance.probe.strideCode == (*strided)->probe.strideCode)
        instance.strides =
            counter + "*__builtin_labs(" + strideFor((*strided)->probe, totals) + ")";
    }
    return instances;
  }

  void accumulateInline(const std::vector<ProbeGroup> &groups) {
    Totals totals;
    totals.areAccumulators = true;
    for (const ProbeGroup &group : groups)
      llvm::append_range(clone->instances, count(group, totals));
  }

  void accumulateCall(Span call, const HoistedCall &hoisted) {
    string accumulators = "(" + (accumulatorsName + ("+" + to_string(clone->accumulators))) + ")";
    clone->accumulators += cloneWriter.accumulatorsOf(hoisted);
    llvm::append_range(clone->instances,
                       cloneWriter.redirect(call, hoisted, accumulators, out.edits));
  }

  // Returns the code that moves a counting loop's totals to accumulators.
  string accumulate(std::vector<ProbeInstance> instances) {
    string code;
    std::map<string, string> accumulators;
    auto move = [&](string &total, const string &guard, const char *assignment) {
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
      move(instance.address, instance.count, "=");
      move(instance.count, "", "+=");
      move(instance.strides, "", "+=");
    }
    llvm::append_range(clone->instances, instances);
    return code;
  }

  void writeCountingLoop(const CountingLoop &countingLoop, const std::vector<ProbeGroup> &groups) {
    Totals totals;
    // An iteration's own counter comes first, and is the cheapest to keep.
    for (const KeyedProbe &keyed : probes)
      if (keyed.probe.countingLoop == countingLoop.whole.begin &&
          keyed.probe.role == Probe::Iterations)
        counterFor(keyed, totals);
    std::vector<ProbeInstance> instances;
    for (const ProbeGroup &group : groups) llvm::append_range(instances, count(group, totals));
    for (const auto &[call, hoisted] : plan.hoistedCalls) {
      if (clone || hoisted.countingLoop != countingLoop.whole.begin) continue;
      string accumulators = inserter.fresh("g");
      totals.declarations += "unsigned long " + accumulators + "[" +
                             to_string(std::max(1U, cloneWriter.accumulatorsOf(hoisted))) +
                             "]={0};";
      llvm::append_range(instances, cloneWriter.redirect(call, hoisted, accumulators, out.edits));
    }
    string flush = clone ? accumulate(instances)
                         : flushOf(instances, totals.work, out.table) + endsPending + ";";
    if (!clone) totals.declarations += beginsPending + ";";
    out.edits.wrap(countingLoop.whole, Layer::Counters, "{" + totals.declarations, flush + "}");
    for (Span exit : countingLoop.exits) out.edits.wrap(exit, Layer::Exit, "{" + flush, "}");
  }

  const Plan &plan;
  const Output &out;
  CloneWriter &cloneWriter;
  Clone *clone;
  std::vector<KeyedProbe> probes;
  Inserter inserter;
};

} // namespace

void emitCounts(const Plan &plan, const Output &output, CloneWriter &cloneWriter) {
  CountWriter(plan, output, cloneWriter, nullptr).write();
}

void emitCloneCounts(const Plan &plan, const Output &output, CloneWriter &cloneWriter,
                     Clone &clone) {
  CountWriter(plan, output, cloneWriter, &clone).write();
}

} // namespace parlance
