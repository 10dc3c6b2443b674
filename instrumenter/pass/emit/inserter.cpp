// Wraps the text of each kind of insertion point.
#include "instrumenter/pass/emit/inserter.h"

using std::string;
using std::to_string;

namespace parlance {
namespace {

string tagged(const Probe &probe) { return probe.site.sizeVaries ? "<true>" : "<false>"; }

Layer layerOf(const Probe &probe) {
  if (probe.role == Probe::Iterations) return Layer::Iteration;
  bool isOwnLoop = probe.countingLoop == probe.insertion.span.begin;
  return isOwnLoop ? Layer::Entry : Layer::Construct;
}

} // namespace

string Inserter::fresh(const char *prefix) {
  return string("__parlance_") + prefix + to_string(plan.scopes.begin()->first) + "_" +
         to_string(serial++);
}

string Inserter::addressOf(const Probe &probe, const string &pointer) const {
  if (probe.site.sizeVaries) return "::__parlance_element<true>(" + pointer + ")";
  return (out.expansion.isCxx() ? "__parlance_address(" : "(unsigned long)(") + pointer + ")";
}

void Inserter::run(const Probe &probe, const string &code) {
  Span span = probe.insertion.span;
  switch (probe.insertion.kind) {
  case Insertion::Range:
    return out.edits.wrap(probe.insertion.body, Layer::Iteration, "{" + code + ";", "}");
  case Insertion::Statement: return out.edits.wrap(span, layerOf(probe), "{" + code + ";", "}");
  case Insertion::After:
    return out.edits.wrap(span, Layer::Entry, "((void)", ",(void)(" + code + "))");
  case Insertion::Following: return out.edits.insert(span.end, code + ";");
  case Insertion::Lvalue:
    if (!out.expansion.isCxx())
      return out.edits.wrap(span, Layer::Count, "(*(" + code + ",&", "))");
    [[fallthrough]];
  default: return out.edits.wrap(span, Layer::Count, "((void)(" + code + "),", ")");
  }
}

void Inserter::takeAddress(const Probe &probe, const string &verb, const string &argument,
                           llvm::function_ref<string(const string &)> use) {
  Span span = probe.insertion.span;
  bool lvalue = probe.insertion.kind == Insertion::Lvalue;
  if (!lvalue && probe.insertion.kind != Insertion::Pointer)
    return run(probe, use(addressOf(probe, probe.address)));
  // A pointer may be read from an element, and is no lvalue once it is passed through.
  Layer layer = lvalue ? Layer::PassedElement : Layer::PassedPointer;
  if (out.expansion.isCxx())
    return out.edits.wrap(span, layer,
                          "::__parlance_" + verb + (lvalue ? tagged(probe) : "_pointer") + "((",
                          ")," + argument + ")");
  string pointer = fresh("t");
  out.edits.wrap(span, layer,
                 (lvalue ? "(*({__auto_type " : "(({__auto_type ") + pointer +
                     (lvalue ? "=&(" : "=("),
                 ");" + use(addressOf(probe, pointer)) + ";" + pointer + ";}))");
}

void Inserter::nameElement(const Probe &probe) {
  Span declaration = probe.insertion.span;
  string element = probe.insertion.elementName();
  bool hasLines = out.expansion.text().slice(declaration.begin, declaration.end).contains('\n');
  out.edits.replace(declaration,
                    "auto&&" + element + (hasLines ? out.expansion.marker(declaration.end) : " "));
  out.edits.wrap(probe.insertion.body, Layer::Variable,
                 "{" + out.expansion.flatten(declaration) + "=" + element + ";", "}");
}

} // namespace parlance
