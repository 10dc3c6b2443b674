// Wraps the text of each kind of anchor.
#include "instrumenter/pass/emit/inserter.h"

using std::string;
using std::to_string;

namespace parlance {
namespace {

string tagged(const Probe &probe) { return probe.site.sizeVaries ? "<true>" : "<false>"; }

Layer layerOf(const Probe &probe) {
  if (probe.role == Probe::Iterations) return Layer::Iteration;
  bool ownHost = probe.host == probe.anchor.span.begin;
  return ownHost ? Layer::Entry : Layer::Construct;
}

} // namespace

string Anchors::fresh(const char *prefix) {
  return string("__parlance_") + prefix + to_string(outline.scopes.begin()->first) + "_" +
         to_string(serial++);
}

string Anchors::addressOf(const Probe &probe, const string &pointer) const {
  if (probe.site.sizeVaries) return "::__parlance_element<true>(" + pointer + ")";
  return (out.expansion.isCxx() ? "__parlance_address(" : "(unsigned long)(") + pointer + ")";
}

void Anchors::run(const Probe &probe, const string &code) {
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

void Anchors::takeAddress(const Probe &probe, const string &verb, const string &argument,
                          llvm::function_ref<string(const string &)> use) {
  Span span = probe.anchor.span;
  bool lvalue = probe.anchor.kind == Anchor::Lvalue;
  if (!lvalue && probe.anchor.kind != Anchor::Pointer)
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

void Anchors::nameElement(const Probe &probe) {
  Span declaration = probe.anchor.span;
  string element = probe.anchor.elementName();
  bool hasLines = out.expansion.text().slice(declaration.begin, declaration.end).contains('\n');
  out.edits.replace(declaration,
                    "auto&&" + element + (hasLines ? out.expansion.marker(declaration.end) : " "));
  out.edits.wrap(probe.anchor.body, Layer::OuterFrame,
                 "{" + out.expansion.flatten(declaration) + "=" + element + ";", "}");
}

} // namespace parlance
