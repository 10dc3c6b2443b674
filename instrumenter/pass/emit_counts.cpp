// Writes the code that counts: locals and a report around each host, and probes on the spot.
//
// Probes of one block share a counter, and probes in one array share a captured address. Each
// pair of the two that is in use is a tally, with a gate of its own. In a twin, slots take the
// place of gates.
#include "instrumenter/pass/guests.h"

#include "format/probes.h"
#include "instrumenter/pass/report.h"

#include <llvm/ADT/MapVector.h>

using std::string;
using std::to_string;

namespace parlance {
namespace {

struct Member {
  ProbeKey key;
  Probe probe;
};

// The probes that one gate counts. The first is the one that gets the code.
using Tally = std::vector<const Member *>;

using Tallies = llvm::MapVector<string, Tally, std::map<string, unsigned>>;

bool needsAddress(const Probe &probe) {
  return probe.role == Probe::Access && !probe.site.declared.first;
}

// A size that differs between instantiations has to travel with the element's address.
bool canCount(const Probe &probe) {
  return probe.anchor.kind != Anchor::None &&
         (!probe.site.sizeVaries || (needsAddress(probe) && probe.addressIsElement));
}

// In a branch, keeping the stride could stop the loop from vectorising.
bool measuresStride(const Probe &probe) { return probe.leads && !probe.site.strideCode.empty(); }

class CountWriter {
public:
  // `lodging` is null for the original.
  CountWriter(const Outline &outline, const Output &output, Guests &guests, Lodging *lodging)
      : outline(outline), out(output), guests(guests), lodging(lodging) {
    for (const auto &[key, probe] : outline.probes) members.push_back({key, probe});
  }

  void write() {
    std::map<unsigned, Tallies> byHost;
    // A count that needs no address is read off an access that runs equally often, if there is one:
    // the runtime records that whether or not it finds an array.
    std::stable_partition(members.begin(), members.end(),
                          [](const Member &member) { return needsAddress(member.probe); });
    std::map<std::pair<unsigned, string>, string> carriers;
    for (const Member &member : members) {
      const Probe &probe = member.probe;
      string name = tallyName(member);
      std::pair<unsigned, string> counter{probe.host, counterName(member)};
      if (canCount(probe) && needsAddress(probe) && !probe.site.sizeVaries)
        carriers.try_emplace(counter, name);
      if (!needsAddress(probe) && !probe.traits && carriers.count(counter))
        name = carriers[counter];
      if (canCount(probe))
        byHost[probe.host][name].push_back(&member);
      else if (!lodging)
        addUncounted(member);
    }
    for (const auto &[call, guest] : outline.guests)
      if (lodging)
        lodgeGuest(call, guest);
      else
        byHost[guest.host];
    for (auto &[host, named] : byHost) {
      std::vector<Tally> tallies;
      for (auto &entry : named) tallies.push_back(std::move(entry.second));
      if (host)
        writeHost(outline.hosts.at(host), tallies);
      else if (lodging)
        lodgeOnTheSpot(tallies);
      else
        writeBlocks(tallies);
    }
    for (const auto &[start, scope] : outline.scopes)
      if (scope.enteredWith)
        out.table.scope(start).entries_gate = out.table.scope(scope.enteredWith).entries_gate;
  }

private:
  static string unique(const Member &member) {
    return "#" + to_string(member.key.span.begin) + "-" + to_string(member.key.span.end) + "." +
           to_string(member.key.part);
  }

  static string counterName(const Member &member) {
    const Probe &probe = member.probe;
    bool alone = !probe.amount.empty() || probe.anchor.kind == Anchor::After ||
                 (probe.traits & __parlance_trait_once_per_team) ||
                 (probe.role == Probe::Entries && probe.anchor.span.begin == probe.host);
    return alone ? unique(member) : probe.block;
  }

  static string addressName(const Member &member) {
    const Probe &probe = member.probe;
    return !needsAddress(probe) ? "" : probe.site.sizeVaries ? unique(member) : "@" + probe.key;
  }

  static string tallyName(const Member &member) {
    return counterName(member) + " " + addressName(member) +
           (member.probe.host ? "" : to_string(member.probe.traits));
  }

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

  static std::vector<Lodger> lodgersOf(const Tally &tally) {
    std::vector<Lodger> lodgers;
    for (const Member *member : tally) lodgers.push_back({member->key, member->probe});
    return lodgers;
  }

  unsigned addGate(const Tally &tally) { return addGates(lodgersOf(tally), out.table); }

  string fresh(const char *prefix) {
    return string("__parlance_") + prefix + to_string(outline.scopes.begin()->first) + "_" +
           to_string(serial++);
  }

  static string tagged(const Probe &probe) { return probe.site.sizeVaries ? "<true>" : "<false>"; }

  string addressOf(const Probe &probe, const string &pointer) const {
    if (probe.site.sizeVaries) return "::__parlance_element<true>(" + pointer + ")";
    return (out.expansion.isCxx() ? "__parlance_address(" : "(unsigned long)(") + pointer + ")";
  }

  // Runs an expression each time the probe does.
  void run(const Probe &probe, const string &code) {
    Span span = probe.anchor.span;
    switch (probe.anchor.kind) {
    case Anchor::Range:
      return out.edits.wrap(probe.anchor.body, Layer::Iteration, "{" + code + ";", "}");
    case Anchor::Statement: return out.edits.wrap(span, layerOf(probe), "{" + code + ";", "}");
    case Anchor::After:
      return out.edits.wrap(span, Layer::Entry, "((void)", ",(void)(" + code + "))");
    case Anchor::Following: return out.edits.insert(span.end, code + ";");
    case Anchor::Lvalue:
      if (!out.expansion.isCxx())
        return out.edits.wrap(span, Layer::Count, "(*(" + code + ",&", "))");
      [[fallthrough]];
    default: return out.edits.wrap(span, Layer::Count, "((void)(" + code + "),", ")");
    }
  }

  Layer layerOf(const Probe &probe) const {
    if (probe.role == Probe::Iterations) return Layer::Iteration;
    bool ownHost = probe.host == probe.anchor.span.begin;
    return ownHost ? Layer::Entry : Layer::Construct;
  }

  // Takes the probe's address. In C, `use` makes the code that gets it. In C++, the helper named
  // `verb` gets it along with `argument`.
  void takeAddress(const Probe &probe, const string &verb, const string &argument,
                   llvm::function_ref<string(const string &)> use) {
    Span span = probe.anchor.span;
    bool lvalue = probe.anchor.kind == Anchor::Lvalue;
    if (!lvalue && probe.anchor.kind != Anchor::Pointer)
      return run(probe, use(addressOf(probe, probe.address)));
    if (out.expansion.isCxx())
      return out.edits.wrap(span, Layer::PassThrough,
                            "::__parlance_" + verb + (lvalue ? tagged(probe) : "_pointer") + "((",
                            ")," + argument + ")");
    string pointer = fresh("t");
    out.edits.wrap(span, Layer::PassThrough,
                   (lvalue ? "(*({__auto_type " : "(({__auto_type ") + pointer +
                       (lvalue ? "=&(" : "=("),
                   ");" + use(addressOf(probe, pointer)) + ";" + pointer + ";}))");
  }

  // Returns the variable that gets the address of a range's first element.
  string captureRange(const Probe &probe) {
    string variable = fresh("p");
    Span around =
        probe.host ? outline.hosts.at(probe.host).whole : outline.scopes.at(probe.scope).whole;
    out.edits.wrap(around, Layer::Host, "{unsigned long " + variable + "=0;", "}");
    out.edits.wrap(probe.anchor.span, Layer::PassThrough,
                   "::__parlance_keep_range" + tagged(probe) + "((", ")," + variable + ")");
    return variable;
  }

  void writeOnTheSpot(const Tally &tally) {
    const Probe &probe = tally.front()->probe;
    string gate = to_string(addGate(tally));
    auto touch = [&](const string &address) {
      return probe.amount.empty()
                 ? "__parlance_touch(" + gate + "," + address + ")"
                 : "__parlance_touch_many(" + gate + "," + address + "," + probe.amount + ")";
    };
    if (!needsAddress(probe))
      run(probe, touch("0"));
    else if (probe.anchor.kind == Anchor::Range)
      run(probe, touch(captureRange(probe)));
    else
      takeAddress(probe, "pass", gate, touch);
  }

  // Whether the tally can be reported early, with the one that leads its group.
  static bool canJoin(const Probe &probe, const Probe &leader) {
    return probe.block == leader.block && isPlain(probe) &&
           (!needsAddress(probe) || probe.steadySince <= leader.anchor.span.begin);
  }

  static bool isPlain(const Probe &probe) {
    return !probe.traits && probe.amount.empty() &&
           (probe.anchor.kind == Anchor::Value || probe.anchor.kind == Anchor::Statement);
  }

  // The tallies of one block share a check and a request, as far as their addresses are known.
  void writeBlocks(std::vector<Tally> &tallies) {
    auto start = [](const Tally &tally) { return tally.front()->probe.anchor.span.begin; };
    llvm::stable_sort(tallies, [&](const Tally &a, const Tally &b) { return start(a) < start(b); });
    std::vector<std::vector<const Tally *>> groups;
    std::map<string, size_t> latest; // by block
    for (const Tally &tally : tallies) {
      const Probe &probe = tally.front()->probe;
      auto open = latest.find(probe.block);
      if (open != latest.end() && groups[open->second].size() < __parlance_max_tallies &&
          canJoin(probe, groups[open->second].front()->front()->probe)) {
        groups[open->second].push_back(&tally);
        continue;
      }
      if (isPlain(probe)) latest[probe.block] = groups.size();
      groups.push_back({&tally});
    }
    for (const std::vector<const Tally *> &group : groups)
      if (group.size() == 1)
        writeOnTheSpot(*group.front());
      else
        writeGroup(group);
  }

  void writeGroup(const std::vector<const Tally *> &group) {
    string gate = to_string(out.table.traits().size()), puts;
    for (auto [index, tally] : llvm::enumerate(group)) {
      const Probe &probe = tally->front()->probe;
      addGate(*tally);
      puts += "__parlance_put(" + to_string(index) + "," +
              (needsAddress(probe) ? addressOf(probe, probe.address) : "0") + ",1),";
    }
    run(group.front()->front()->probe, "__builtin_expect(__parlance_due(" + gate + ",1),0)?(" +
                                           puts + "__parlance_send(" + gate + "," +
                                           to_string(group.size()) + ",1)):0");
  }

  // The locals of one host.
  struct Locals {
    std::map<string, string> counters;
    std::map<string, std::vector<std::pair<const Probe *, string>>> addresses;
    string declarations;
    string work = "1";
    bool areSlots = false;
  };

  string newSlot() { return slotsName + ("[" + to_string(lodging->slots++)) + "]"; }

  string declare(const char *prefix, Locals &locals) {
    if (locals.areSlots) return newSlot();
    string name = fresh(prefix);
    locals.declarations += "unsigned long " + name + "=0;";
    return name;
  }

  string counterFor(const Member &member, Locals &locals) {
    auto [counter, added] = locals.counters.try_emplace(counterName(member));
    if (!added) return counter->second;
    const Probe &probe = member.probe;
    string name = counter->second = declare("c", locals);
    run(probe, probe.amount.empty() ? "++" + name : name + "+=" + probe.amount);
    if (probe.role == Probe::Iterations) locals.work += "+" + name;
    return name;
  }

  // Compilers vectorise a sum under a condition, but not an assignment. The mean of the addresses
  // is in the array too, even where the base pointer is not.
  string meanAddress(const Member &member, Locals &locals) {
    const Probe &probe = member.probe;
    string base = fresh("b"), sum = fresh("o"), counter = counterFor(member, locals);
    locals.declarations +=
        "unsigned long " + base + "=" + addressOf(probe, probe.addressAtHost) + "," + sum + "=0;";
    run(probe, sum + "+=" + addressOf(probe, probe.address) + "-" + base);
    return base + "+(unsigned long)((long)" + sum + "/(long)(" + counter + "+!" + counter + "))";
  }

  string addressFor(const Member &member, Locals &locals) {
    const Probe &probe = member.probe;
    if (probe.anchor.kind == Anchor::Range) return captureRange(probe);
    auto &captures = locals.addresses[addressName(member)];
    // What runs in every iteration of a loop has run if anything else in that loop has.
    for (const auto &[other, variable] : captures)
      if (other->block == probe.block ||
          (other->leads && llvm::is_contained(probe.loopsAround, other->leads) && !probe.inHeader))
        return variable;
    if (probe.host && !probe.addressAtHost.empty() && !probe.site.sizeVaries &&
        !probe.address.empty() && probe.amount.empty())
      return meanAddress(member, locals);
    string variable = declare("p", locals);
    takeAddress(probe, "keep", variable, [&](const string &a) { return variable + "=" + a; });
    captures.emplace_back(&probe, variable);
    return variable;
  }

  string strideFor(const Probe &probe, Locals &locals) {
    auto [variable, added] =
        locals.counters.try_emplace("stride " + probe.block + probe.site.strideCode);
    if (!added) return variable->second;
    variable->second = fresh("s");
    locals.declarations += "long " + variable->second + "=0;";
    run(probe, variable->second + "=" + probe.site.strideCode);
    return variable->second;
  }

  // Writes the code that counts a tally, and says where its totals are.
  std::vector<Lodger> count(const Tally &tally, Locals &locals) {
    auto strided = llvm::find_if(tally, [](const Member *m) { return measuresStride(m->probe); });
    string address = needsAddress(tally.front()->probe) ? addressFor(*tally.front(), locals) : "";
    string counter = counterFor(*tally.front(), locals);
    std::vector<Lodger> lodgers = lodgersOf(tally);
    for (Lodger &lodger : lodgers) {
      lodger.count = counter;
      if (needsAddress(lodger.probe)) lodger.address = address;
      if (strided != tally.end() && !locals.areSlots &&
          lodger.probe.site.strideCode == (*strided)->probe.site.strideCode)
        lodger.strides = counter + "*__builtin_labs(" + strideFor((*strided)->probe, locals) + ")";
    }
    return lodgers;
  }

  void lodgeOnTheSpot(const std::vector<Tally> &tallies) {
    Locals locals;
    locals.areSlots = true;
    for (const Tally &tally : tallies) llvm::append_range(lodging->lodgers, count(tally, locals));
  }

  void lodgeGuest(Span call, const GuestCall &guest) {
    string slots = "(" + (slotsName + ("+" + to_string(lodging->slots))) + ")";
    lodging->slots += guests.slotsOf(guest);
    llvm::append_range(lodging->lodgers, guests.redirect(call, guest, slots, out.edits));
  }

  // Returns the code that moves a host's totals to slots.
  string lodge(std::vector<Lodger> lodgers) {
    string code;
    std::map<string, string> slots;
    auto move = [&](string &total, const string &guard, const char *assignment) {
      if (total.empty()) return;
      auto [slot, added] = slots.try_emplace(guard + total);
      if (added) slot->second = newSlot();
      // A mean costs a division, so the first will do.
      bool isMean = total.find('/') != string::npos;
      if (added && !guard.empty())
        code += "if(" + guard + (isMean ? "&&!" + slot->second : "") + ")";
      if (added) code += slot->second + assignment + total + ";";
      total = slot->second;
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
    Locals locals;
    // An iteration's own counter comes first, and is the cheapest to keep.
    for (const Member &member : members)
      if (member.probe.host == host.whole.begin && member.probe.role == Probe::Iterations)
        counterFor(member, locals);
    std::vector<Lodger> lodgers;
    for (const Tally &tally : tallies) llvm::append_range(lodgers, count(tally, locals));
    for (const auto &[call, guest] : outline.guests) {
      if (lodging || guest.host != host.whole.begin) continue;
      string slots = fresh("g");
      locals.declarations += "unsigned long " + slots + "[" +
                             to_string(std::max(1U, guests.slotsOf(guest))) + "]={0};";
      llvm::append_range(lodgers, guests.redirect(call, guest, slots, out.edits));
    }
    string report = lodging ? lodge(lodgers) : reportOf(lodgers, locals.work, out.table);
    out.edits.wrap(host.whole, Layer::Counters, "{" + locals.declarations, report + "}");
    for (Span exit : host.exits) out.edits.wrap(exit, Layer::Exit, "{" + report, "}");
  }

  const Outline &outline;
  const Output &out;
  Guests &guests;
  Lodging *lodging;
  std::vector<Member> members;
  unsigned serial = 0;
};

} // namespace

void emitCounts(const Outline &outline, const Output &output, Guests &guests) {
  CountWriter(outline, output, guests, nullptr).write();
}

void lodgeCounts(const Outline &outline, const Output &output, Guests &guests, Lodging &lodging) {
  CountWriter(outline, output, guests, &lodging).write();
}

} // namespace parlance
