// Writes the code that counts: locals and a report around each host, and probes on the spot for
// the rest. In a twin, accumulators take the place of slots.
#include "instrumenter/pass/emit/flush.h"
#include "instrumenter/pass/emit/inline_probes.h"

using std::string;
using std::to_string;

namespace parlance {
namespace {

// Around code whose counts are right only once it has run to its end.
const string beginsPending = "__parlance_pending(1)", endsPending = "__parlance_pending(-1)";

// In a branch, keeping the stride could stop the loop from vectorising.
bool measuresStride(const Probe &probe) { return probe.leads && !probe.site.strideCode.empty(); }

class CountWriter {
public:
  // `lodging` is null for the original.
  CountWriter(const Outline &outline, const Output &output, Guests &guests, Lodging *lodging)
      : outline(outline), out(output), guests(guests), lodging(lodging),
        members(membersOf(outline)), anchors(outline, output) {}

  void write() {
    for (const Member &member : members) {
      if (!lodging && !canCount(member.probe)) addUncounted(member);
      if (canCount(member.probe) && member.probe.anchor.kind == Anchor::Range)
        anchors.nameElement(member.probe);
    }
    if (!lodging)
      for (Span assignment : outline.earlyCounts)
        out.edits.wrap(assignment, Layer::Counters, "((void)" + beginsPending + ",(void)(",
                       "),(void)" + endsPending + ")");
    std::map<unsigned, std::vector<Tally>> byHost = talliesByHost(members);
    for (const auto &[call, guest] : outline.guests)
      if (lodging)
        lodgeGuest(call, guest);
      else
        byHost.try_emplace(guest.host);
    for (const auto &[host, tallies] : byHost)
      if (host)
        writeHost(outline.hosts.at(host), tallies);
      else if (lodging)
        lodgeOnTheSpot(tallies);
      else
        writeOnTheSpot(tallies, anchors, out.table);
    for (const auto &[start, scope] : outline.scopes)
      if (scope.enteredWith)
        out.table.scope(start).entries_slot = out.table.scope(scope.enteredWith).entries_slot;
  }

private:
  void addUncounted(const Member &member) {
    Site site = member.probe.site;
    if (member.probe.role != Probe::Access) return;
    site.verbs = VERB_UNCOUNTED;
    if (site.declared.first) {
      out.table.array(site.declared).flags |= ARRAY_PARTLY_COUNTED;
      site.elementType.clear();
    }
    out.table.addSite(site, member.probe.scope, member.key.span.begin, TABLE_NONE);
  }

  // Where one host keeps its totals: in locals, or in accumulators.
  struct Totals {
    std::map<string, string> counters;
    std::map<string, std::vector<std::pair<const Probe *, string>>> addresses;
    string declarations;
    string work = "1";
    bool areAccumulators = false;
  };

  string newAccumulator() {
    return accumulatorsName + ("[" + to_string(lodging->accumulators++)) + "]";
  }

  string declare(const char *prefix, Totals &totals) {
    if (totals.areAccumulators) return newAccumulator();
    string name = anchors.fresh(prefix);
    totals.declarations += "unsigned long " + name + "=0;";
    return name;
  }

  string counterFor(const Member &member, Totals &totals) {
    auto [counter, added] = totals.counters.try_emplace(counterName(member));
    if (!added) return counter->second;
    const Probe &probe = member.probe;
    string name = counter->second = declare("c", totals);
    anchors.run(probe, probe.amount.empty() ? "++" + name : name + "+=" + probe.amount);
    if (probe.role == Probe::Iterations) totals.work += "+" + name;
    return name;
  }

  // Compilers vectorise a sum under a condition, but not an assignment. The mean of the addresses
  // is in the array too, even where the base pointer is not.
  string meanAddress(const Member &member, Totals &totals) {
    const Probe &probe = member.probe;
    string base = anchors.fresh("b"), sum = anchors.fresh("o"),
           counter = counterFor(member, totals);
    totals.declarations += "unsigned long " + base + "=" +
                           anchors.addressOf(probe, probe.addressAtHost) + "," + sum + "=0;";
    anchors.run(probe, sum + "+=" + anchors.addressOf(probe, probe.address) + "-" + base);
    return base + "+(unsigned long)((long)" + sum + "/(long)(" + counter + "+!" + counter + "))";
  }

  string addressFor(const Member &member, Totals &totals) {
    const Probe &probe = member.probe;
    auto &captures = totals.addresses[addressName(member)];
    // What runs in every iteration of a loop has run if anything else in that loop has.
    for (const auto &[other, variable] : captures)
      if (other->block == probe.block ||
          (other->leads && llvm::is_contained(probe.loopsAround, other->leads) && !probe.inHeader))
        return variable;
    if (probe.host && !probe.addressAtHost.empty() && !probe.site.sizeVaries &&
        !probe.address.empty() && probe.amount.empty())
      return meanAddress(member, totals);
    string variable = declare("p", totals);
    // A loop's last call may have nothing left to do, and a pointer that is past the array.
    string unless = probe.site.verbs == VERB_HANDS_OVER ? variable
                    : probe.amount.empty()              ? ""
                                                        : variable + "&&!(" + probe.amount + ")";
    anchors.takeAddress(probe, "keep", variable, [&](const string &a) {
      return variable + "=" + (unless.empty() ? "" : unless + "?" + variable + ":") + a;
    });
    captures.emplace_back(&probe, variable);
    return variable;
  }

  string strideFor(const Probe &probe, Totals &totals) {
    auto [variable, added] =
        totals.counters.try_emplace("stride " + probe.block + probe.site.strideCode);
    if (!added) return variable->second;
    variable->second = anchors.fresh("s");
    totals.declarations += "long " + variable->second + "=0;";
    anchors.run(probe, variable->second + "=" + probe.site.strideCode);
    return variable->second;
  }

  // Writes the code that counts a tally, and says where its totals are.
  std::vector<Lodger> count(const Tally &tally, Totals &totals) {
    auto strided = llvm::find_if(tally, [](const Member *m) { return measuresStride(m->probe); });
    string address = tally.front()->probe.needsAddress() ? addressFor(*tally.front(), totals) : "";
    string counter = counterFor(*tally.front(), totals);
    std::vector<Lodger> lodgers = lodgersOf(tally);
    for (Lodger &lodger : lodgers) {
      lodger.count = counter;
      if (lodger.probe.needsAddress()) lodger.address = address;
      if (strided != tally.end() && !totals.areAccumulators &&
          lodger.probe.site.strideCode == (*strided)->probe.site.strideCode)
        lodger.strides = counter + "*__builtin_labs(" + strideFor((*strided)->probe, totals) + ")";
    }
    return lodgers;
  }

  void lodgeOnTheSpot(const std::vector<Tally> &tallies) {
    Totals totals;
    totals.areAccumulators = true;
    for (const Tally &tally : tallies) llvm::append_range(lodging->lodgers, count(tally, totals));
  }

  void lodgeGuest(Span call, const GuestCall &guest) {
    string accumulators = "(" + (accumulatorsName + ("+" + to_string(lodging->accumulators))) + ")";
    lodging->accumulators += guests.accumulatorsOf(guest);
    llvm::append_range(lodging->lodgers, guests.redirect(call, guest, accumulators, out.edits));
  }

  // Returns the code that moves a host's totals to accumulators.
  string lodge(std::vector<Lodger> lodgers) {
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
    for (Lodger &lodger : lodgers) {
      move(lodger.address, lodger.count, "=");
      move(lodger.count, "", "+=");
      move(lodger.strides, "", "+=");
    }
    llvm::append_range(lodging->lodgers, lodgers);
    return code;
  }

  void writeHost(const Host &host, const std::vector<Tally> &tallies) {
    Totals totals;
    // An iteration's own counter comes first, and is the cheapest to keep.
    for (const Member &member : members)
      if (member.probe.host == host.whole.begin && member.probe.role == Probe::Iterations)
        counterFor(member, totals);
    std::vector<Lodger> lodgers;
    for (const Tally &tally : tallies) llvm::append_range(lodgers, count(tally, totals));
    for (const auto &[call, guest] : outline.guests) {
      if (lodging || guest.host != host.whole.begin) continue;
      string accumulators = anchors.fresh("g");
      totals.declarations += "unsigned long " + accumulators + "[" +
                             to_string(std::max(1U, guests.accumulatorsOf(guest))) + "]={0};";
      llvm::append_range(lodgers, guests.redirect(call, guest, accumulators, out.edits));
    }
    string report =
        lodging ? lodge(lodgers) : reportOf(lodgers, totals.work, out.table) + endsPending + ";";
    if (!lodging) totals.declarations += beginsPending + ";";
    out.edits.wrap(host.whole, Layer::Counters, "{" + totals.declarations, report + "}");
    for (Span exit : host.exits) out.edits.wrap(exit, Layer::Exit, "{" + report, "}");
  }

  const Outline &outline;
  const Output &out;
  Guests &guests;
  Lodging *lodging;
  std::vector<Member> members;
  Anchors anchors;
};

} // namespace

void emitCounts(const Outline &outline, const Output &output, Guests &guests) {
  CountWriter(outline, output, guests, nullptr).write();
}

void lodgeCounts(const Outline &outline, const Output &output, Guests &guests, Lodging &lodging) {
  CountWriter(outline, output, guests, &lodging).write();
}

} // namespace parlance
