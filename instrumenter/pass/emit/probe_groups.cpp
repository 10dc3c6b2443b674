// Names each probe's counter and address, and groups the probes by those names.
#include "instrumenter/pass/emit/probe_groups.h"

#include "format/probes.h"

using std::string;
using std::to_string;

namespace parlance {
namespace {

string unique(const Member &member) {
  return "#" + to_string(member.key.span.begin) + "-" + to_string(member.key.span.end) + "." +
         to_string(member.key.part);
}

string tallyName(const Member &member) {
  return counterName(member) + " " + addressName(member) +
         (member.probe.host ? "" : to_string(member.probe.traits));
}

} // namespace

std::vector<Member> membersOf(const Outline &outline) {
  std::vector<Member> members;
  members.reserve(outline.probes.size());
  for (const auto &[key, probe] : outline.probes) members.push_back({key, probe});
  std::stable_partition(members.begin(), members.end(),
                        [](const Member &member) { return member.probe.needsAddress(); });
  return members;
}

// A size that differs between instantiations has to travel with the element's address.
bool canCount(const Probe &probe) {
  return probe.anchor.kind != Anchor::None &&
         (!probe.site.sizeVaries || (probe.needsAddress() && probe.addressIsElement));
}

// The runtime takes the top bits of an address for a size, and a pointer that is only handed over
// may have any, as `RTLD_NEXT` does.
bool canCarry(const Probe &probe) {
  return !probe.site.sizeVaries && !(probe.site.verbs & VERB_HANDS_OVER);
}

// A count that needs no address is read off an access that runs equally often, if there is one:
// the runtime records that whether or not it finds an array.
std::map<unsigned, std::vector<Tally>> talliesByHost(const std::vector<Member> &members) {
  std::map<unsigned, std::vector<Tally>> byHost;
  std::map<std::pair<unsigned, string>, string> carriers;
  std::map<std::pair<unsigned, string>, size_t> indices;
  for (const Member &member : members) {
    const Probe &probe = member.probe;
    if (!canCount(probe)) continue;
    string name = tallyName(member);
    std::pair<unsigned, string> counter{probe.host, counterName(member)};
    if (probe.needsAddress() && canCarry(probe)) carriers.try_emplace(counter, name);
    if (!probe.needsAddress() && !probe.traits && carriers.count(counter)) name = carriers[counter];
    std::vector<Tally> &tallies = byHost[probe.host];
    auto [index, added] = indices.try_emplace({probe.host, name}, tallies.size());
    if (added) tallies.emplace_back();
    tallies[index->second].push_back(&member);
  }
  return byHost;
}

string counterName(const Member &member) {
  const Probe &probe = member.probe;
  bool alone = !probe.amount.empty() || probe.anchor.kind == Anchor::After ||
               (probe.traits & __parlance_trait_once_per_team) ||
               (probe.role == Probe::Entries && probe.anchor.span.begin == probe.host);
  return alone ? unique(member) : probe.block;
}

string addressName(const Member &member) {
  const Probe &probe = member.probe;
  return !probe.needsAddress() ? "" : probe.site.sizeVaries ? unique(member) : "@" + probe.key;
}

std::vector<Lodger> lodgersOf(const Tally &tally) {
  std::vector<Lodger> lodgers;
  for (const Member *member : tally) lodgers.push_back({member->key, member->probe});
  return lodgers;
}

} // namespace parlance
