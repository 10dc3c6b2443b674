// Decides which calls are redirected once all instantiations are known, and writes each clone at
// its first use, after the text of its original.
#include "instrumenter/pass/emit/clone_writer.h"

#include "instrumenter/pass/emit/handing.h"

#include <llvm/ADT/STLExtras.h>

using std::string;

namespace parlance {
namespace {

// Past these, the counters cost a caller more than the requests that they save.
constexpr unsigned mostAccumulators = 96, mostHoistedProbes = 2000;
// Compilers inline a function of this size on their own.
constexpr unsigned mostNodesOfSmall = 80;

// These end a clone's name.
constexpr const char *accumulating = "a", *probed = "p", *cleanForHoisted = "h", *clean = "c";

enum class Inlining { AsOriginal, Always, Never };

struct Signature {
  string name, parameters;
  Inlining inlining;
};

// For a function that is known to have these.
const ClonePlan &clonePlanOf(const Plan &plan) {
  if (!plan.clonePlan) llvm::report_fatal_error("a function has no clone");
  return *plan.clonePlan;
}

const ClonePlan::Forwarding &forwardingOf(const ClonePlan &clonePlan) {
  if (!clonePlan.forwarding) llvm::report_fatal_error("a function cannot call its clone");
  return *clonePlan.forwarding;
}

string fill(string pattern, const string &name, const string &arguments) {
  substitute(pattern, "$", arguments);
  if (size_t at = pattern.find('@'); at != string::npos) pattern.replace(at, 1, name);
  return pattern;
}

// Tracking the probes' variables for a debugger takes gcc a fifth of its time. Before version 12,
// the attribute would reset other options.
string attributesOf(Inlining inlining, const Expansion &expansion) {
  if (inlining == Inlining::AsOriginal) return "";
  if (inlining == Inlining::Always) return "__attribute__((__always_inline__)) ";
  unsigned version = 0;
  if (expansion.isFromClang() || expansion.predefined("__GNUC__").getAsInteger(10, version) ||
      version < 12 || !expansion.predefines("__OPTIMIZE__"))
    return "__attribute__((__noinline__)) ";
  return "__attribute__((__noinline__,__optimize__(\"no-var-tracking,no-var-tracking-assignments\")"
         ")) ";
}

void editHeaders(const ClonePlan &clonePlan, const Signature &signature, Edits &edits,
                 const Expansion &expansion) {
  for (const ClonePlan::Header &header : clonePlan.headers) {
    string attributes = attributesOf(signature.inlining, expansion);
    if (clonePlan.isExported && &header == &clonePlan.headers.front())
      attributes += "__attribute__((__visibility__(\"hidden\"))) ";
    edits.insert(header.specifiers, attributes + header.added);
    for (Span word : header.dropped) edits.replace(word, "");
    for (Span word : header.visibility) edits.replace(word, "__unused__");
    if (signature.inlining == Inlining::Never)
      for (Span word : header.alwaysInline) edits.replace(word, "__unused__");
    edits.replace(header.name, signature.name);
    edits.replace(header.opening, "(" + signature.parameters + (header.hasParameters ? "," : ""));
  }
}

// Puts the edited text after each of the original's declarations.
void writeClone(const ClonePlan &clonePlan, const Signature &signature, Edits &edits,
                const Output &unit) {
  keepName(clonePlan, edits);
  editHeaders(clonePlan, signature, edits, unit.expansion);
  for (const ClonePlan::Header &header : clonePlan.headers)
    unit.edits.follow(header.whole, unit.expansion.marker(header.whole.begin) +
                                        edits.apply(header.whole) +
                                        unit.expansion.marker(header.whole.end - 1));
}

// Which costs less to compile than a clean clone.
bool isHandedItsWeight(Span call, const Plan &caller, const Plan &callee) {
  auto callSite = caller.callSites.find(call);
  return callee.handing == Handing::Takes && callee.inlineAttributeAt &&
         callSite != caller.callSites.end() && callSite->second.handsWeight;
}

// Returns false if the probe turns out to be in no array.
bool bind(ProbeInstance &probe, const RedirectedCall &hoisted) {
  auto named = hoisted.named.find(probe.input);
  auto forwarded = hoisted.forwarded.find(probe.input);
  probe.input = forwarded == hoisted.forwarded.end() ? noInput : forwarded->second;
  if (named == hoisted.named.end()) return true;
  probe.site.declared = named->second;
  if (!probe.site.sizeVaries) probe.captured.clear();
  return named->second.first;
}

} // namespace

void keepName(const ClonePlan &clonePlan, Edits &edits) {
  for (const auto &[span, literal] : clonePlan.literals) edits.replace(span, literal);
}

bool CloneWriter::forwards(const Plan &plan) {
  return plan.reason.empty() && plan.clonePlan && plan.clonePlan->forwarding && plan.hasProbes() &&
         plan.frames.begin()->second.takesLocals;
}

string CloneWriter::nameOf(const Plan &plan, const char *kind) const {
  return clonePlanOf(plan).name + TABLE_CLONE_SUFFIX + "_" +
         std::to_string(unit.table.scopeIndex(plan.scopes.begin()->first)) + kind;
}

Plan CloneWriter::settle(const Plan &plan, bool inClone) {
  Plan settled = plan;
  for (const auto &[span, call] : plan.redirectedCalls) {
    auto callee = functions.find(call.callee);
    bool canGo = call.isAgreed && callee != functions.end() && callee->second.clonePlan &&
                 clonePlanOf(callee->second).standsIn;
    const Clone *clone =
        canGo && (inClone ? call.inClone : call.countingLoop) ? cloneOf(call.callee) : nullptr;
    if (clone && (clone->isSmall || !call.mustBeSmall)) {
      settled.redirectedCalls.at(span).isHoisted = true;
      if (clone->isSmall) settled.callSites.erase(span);
    } else if (!canGo || (isHandedItsWeight(span, plan, callee->second)) ||
               !forwards(callee->second) || !clonePlanOf(callee->second).isBounded) {
      settled.redirectedCalls.erase(span);
    }
  }
  auto borrows = [&](Span span) {
    auto call = settled.redirectedCalls.find(span);
    return call != settled.redirectedCalls.end() && call->second.isHoisted &&
           !cloneOf(call->second.callee)->keepsPointers;
  };
  for (auto entry = settled.announcements.begin(); entry != settled.announcements.end();) {
    const NamedArray &array = settled.arrays.at(entry->second.array);
    bool needed = array.announced || !llvm::all_of(array.lentTo, borrows);
    entry = needed ? std::next(entry) : settled.announcements.erase(entry);
  }
  return settled;
}

std::optional<Clone> CloneWriter::writeAccumulatingClone(const Plan &original) {
  if (!original.clonePlan || !original.clonePlan->canAccumulate || !original.reason.empty())
    return {};
  const ClonePlan &clonePlan = *original.clonePlan;
  Plan plan = settle(original, true);
  // Its own arrays are gone by the time of the flush.
  if (!plan.announcements.empty()) return {};
  Edits edits(unit.expansion);
  Output out{unit.expansion, edits, unit.table};
  Checks checks(plan, Entry::Accumulating, unit.table);
  Clone clone;
  emitCounts(plan, out, checks, *this, &clone);
  if (clone.instances.empty() || clone.accumulators > mostAccumulators ||
      clone.instances.size() > mostHoistedProbes)
    return {};
  emitSentences(plan, out, checks);

  clone.nodes = clonePlan.nodes;
  clone.keepsPointers = clonePlan.keepsPointers;
  for (const auto &[span, call] : plan.redirectedCalls) {
    clone.nodes += call.isHoisted ? cloneOf(call.callee)->nodes : 0;
    clone.keepsPointers |= !call.isHoisted || cloneOf(call.callee)->keepsPointers;
  }
  for (const auto &[span, callSite] : plan.callSites)
    clone.keepsPointers |=
        callSite.kind != CallSite::Statement && !plan.redirectedCalls.count(span);
  clone.isSmall =
      clone.nodes <= mostNodesOfSmall && plan.callSites.empty() && !unit.expansion.setsTargets();
  writeClone(clonePlan,
             {nameOf(plan, accumulating),
              string("unsigned long *__restrict ") + accumulatorsName + ",unsigned long " +
                  stepName + ",unsigned long " + givenWeightName,
              clone.isSmall ? Inlining::Always : Inlining::AsOriginal},
             edits, unit);
  return clone;
}

void CloneWriter::forward(const Plan &plan, const string &condition, const string &weight,
                          Edits &edits) const {
  const ClonePlan::Forwarding &forwarding = forwardingOf(clonePlanOf(plan));
  string call = nameOf(plan, probed) + forwarding.templateArguments + "(" + weight +
                forwarding.arguments + ");";
  edits.wrap(plan.frames.begin()->second.span, Layer::Check,
             "{if(__builtin_expect(" + condition + ",0))" +
                 (forwarding.hasResult ? "return " + call : "{" + call + "return;}"),
             "}");
}

// Inlined in the original, it would make that larger, and a recursion's frames too.
void CloneWriter::writeProbedClone(const Plan &plan, Edits &edits, unsigned check) {
  const ClonePlan &clonePlan = clonePlanOf(plan);
  const ClonePlan::Forwarding &forwarding = forwardingOf(clonePlan);
  Signature signature{nameOf(plan, probed), string("unsigned long ") + givenWeightName,
                      Inlining::Never};
  writeClone(clonePlan, signature, edits, unit);
  if (!forwarding.declaration.empty()) {
    Edits header(unit.expansion);
    editHeaders(clonePlan, signature, header, unit.expansion);
    unit.edits.insert(forwarding.declaredAt, unit.expansion.marker(forwarding.declaration.begin) +
                                                 header.apply(forwarding.declaration) + ";" +
                                                 unit.expansion.marker(forwarding.declaredAt));
  }
  forward(plan, dueCode(plan, check), givenCode(plan), unit.edits);
  if (clonePlan.inlinesOriginal)
    unit.edits.insert(clonePlan.headers.back().specifiers,
                      attributesOf(Inlining::Always, unit.expansion));
  emitCleanFunction(plan, unit, *this);
  keepName(clonePlan, unit.edits); // so that `__func__` has one address in both
}

const Clone *CloneWriter::cloneOf(unsigned function) {
  auto [entry, added] = clones.try_emplace(function);
  auto plan = functions.find(function);
  std::optional<Clone> &clone = entry->second;
  if (added && plan != functions.end()) clone = writeAccumulatingClone(plan->second);
  return clone ? &*clone : nullptr;
}

void CloneWriter::redirect(Span span, const RedirectedCall &call, const char *kind,
                           const string &arguments, Edits &edits) {
  const Plan &callee = functions.at(call.callee);
  const Redirection &change = call.redirection;
  string name = nameOf(callee, kind);
  if (!change.before.empty())
    edits.wrap(span, Layer::RedirectedCall, fill(change.before, name, arguments), change.after);
  for (const auto &[token, text] : change.tokens) edits.replace(token, fill(text, name, arguments));
  unit.table.calledScope(call.scope, callee.scopes.begin()->first);
}

void CloneWriter::redirectToProbed(Span span, const RedirectedCall &call, const Weight &weight,
                                   Edits &edits) {
  if (!weight.guard.empty()) writeCleanClone(call);
  redirect(span, call, weight.guard.empty() ? probed : clean, weight.value, edits);
}

void CloneWriter::redirectToClean(Span span, const RedirectedCall &call, Edits &edits) {
  writeCleanClone(call);
  redirect(span, call, call.isHoisted ? cleanForHoisted : clean, "0", edits);
}

// Its own calls go past a check wherever those of the clone that it stands for do.
void CloneWriter::writeCleanClone(const RedirectedCall &call) {
  if (!cleanClones.emplace(call.callee, call.isHoisted).second) return;
  Plan plan = settle(functions.at(call.callee), call.isHoisted);
  Edits own(unit.expansion);
  if (!call.isHoisted) forward(plan, givenWeightName + string("!=0"), givenWeightName, own);
  emitCleanFunction(plan, {unit.expansion, own, unit.table}, *this);
  writeClone(clonePlanOf(plan),
             {nameOf(plan, call.isHoisted ? cleanForHoisted : clean),
              string("unsigned long ") + givenWeightName,
              clonePlanOf(plan).inlinesCleanClones ? Inlining::Always : Inlining::AsOriginal},
             own, unit);
}

Instances CloneWriter::hoist(Span span, const RedirectedCall &hoisted, const Arguments &arguments,
                             Edits &edits) {
  const Clone &callee = *cloneOf(hoisted.callee);
  redirect(span, hoisted, accumulating,
           arguments.accumulators + "," + arguments.step + "," + arguments.weight, edits);
  Instances instances;
  for (ProbeInstance instance : callee.instances) {
    if (!bind(instance, hoisted)) continue;
    if (auto moves = hoisted.patterns.find(instance.key);
        moves != hoisted.patterns.end() && instance.via.empty()) {
      instance.site.pattern = moves->second.kind;
      instance.site.stride = moves->second.stride;
    }
    instance.via.insert(instance.via.begin(), hoisted.scope);
    for (string *code : {&instance.count, &instance.captured, &instance.strides})
      substitute(*code, accumulatorsName, arguments.accumulators);
    instances.push_back(std::move(instance));
  }
  return instances;
}

} // namespace parlance
