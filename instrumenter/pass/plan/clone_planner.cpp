// Finds the guests: calls whose counts a loop of the caller can keep, because the callee stays in
// the same arrays from one call to the next.
#include "instrumenter/pass/plan/walker.h"

#include "instrumenter/pass/analysis/arrays/declared.h"
#include "instrumenter/pass/analysis/arrays/place.h"
#include "instrumenter/pass/analysis/calls/accessor.h"
#include "instrumenter/pass/analysis/dataflow/pattern.h"
#include "instrumenter/pass/plan/cloning.h"

using namespace clang;

namespace parlance {
namespace {

// Where a pointer or an lvalue leads, as far as its spelling shows.
struct Origin {
  bool isKnown = false;
  const DeclRefExpr *array = nullptr; // null where it is no array
  std::string member;
};

Origin originOfObject(const Expr *object, const Spelling &spelling) {
  const Expr *node = bare(object);
  if (!node->isGLValue()) return {isa<CXXOperatorCallExpr, CallExpr, CXXConstructExpr>(node)};
  if (std::optional<Place> place = Place::of(node))
    return {place->declared != nullptr, place->declared, place->member};
  const Expr *root = node;
  for (const MemberExpr *part; (part = dyn_cast<MemberExpr>(root)) && !part->isArrow();)
    root = part->getBase()->IgnoreParenImpCasts();
  const auto *name = dyn_cast<DeclRefExpr>(root);
  const VarDecl *variable = name ? variableOf(name) : nullptr;
  if (!variable || variable->getType()->isReferenceType()) return {};
  if (variable->getType()->isArrayType()) return {true, name};
  return {arraysIn(variable, spelling).empty()};
}

Origin originOfPointer(const Expr *pointer, const Spelling &spelling) {
  const Expr *node = bare(pointer);
  const auto *unary = dyn_cast<UnaryOperator>(node);
  const auto *binary = dyn_cast<BinaryOperator>(node);
  if (node->getType()->isArrayType()) return originOfObject(node, spelling);
  if (unary && unary->getOpcode() == UO_AddrOf)
    return originOfObject(unary->getSubExpr(), spelling);
  if (binary && binary->isAdditiveOp() && !binary->getLHS()->getType()->isIntegerType())
    return originOfPointer(binary->getLHS(), spelling);
  return {};
}

Origin originOf(const Invocation &call, int input, const Spelling &spelling) {
  const Expr *operand = input == objectInput ? call.object : call.arguments[input];
  bool byReference = input == objectInput ? !operand->getType()->isPointerType()
                                          : call.parameterType(input)->isReferenceType();
  return byReference ? originOfObject(operand, spelling) : originOfPointer(operand, spelling);
}

bool mentionsChanging(const Stmt *node, const Effects &changes) {
  const auto *name = dyn_cast<DeclRefExpr>(node);
  const VarDecl *variable = name ? variableOf(name) : nullptr;
  return (variable &&
          (changes.stepped.contains(variable) || changes.replaced.contains(variable))) ||
         llvm::any_of(evaluatedChildren(node),
                      [&](const Stmt *child) { return mentionsChanging(child, changes); });
}

} // namespace

// An assignment operator takes its right side first, and a function need not.
bool Survey::dependsOnOrder(const Invocation &call) {
  const auto *operation = dyn_cast<CXXOperatorCallExpr>(call.whole);
  return operation && operation->isAssignmentOp() &&
         llvm::any_of(operation->arguments(), [&](const Expr *operand) {
           const Effects &changes = effects.of(operand);
           return changes.changesMemory || changes.escapes || mentionsChanging(operand, changes);
         });
}

// Notes what an access needs if this function is to be a guest itself.
void Survey::noteForTwin(Probe &probe, const Expr *source) {
  if (!outline.twin || !probe.needsAddress() || probe.anchor.kind == Anchor::None) return;
  std::optional<Identity> identity =
      source ? identify(source, effects.of(body), locals, body) : std::nullopt;
  if (!identity) return outline.twin.reset();
  probe.input = identity->soleInput();

  addTwinArray(*identity);
}

void Survey::addTwinArray(const Identity &identity) {
  if (llvm::none_of(twinArrays, [&](const Identity &known) { return known.key == identity.key; }))
    twinArrays.push_back(identity);
}

// Binds the inputs whose arrays the call names, and returns the arrays that only the run can find.
std::vector<const Identity *> Survey::bindInputs(const Invocation &call, const Surveyed &callee,
                                                 GuestCall &guest) {
  std::vector<const Identity *> unbound;
  std::set<int> traced; // inputs through which the run has to find something
  for (const Identity &array : callee.arrays)
    if (array.soleInput() == noInput)
      for (const Identity::Input &input : array.inputs) traced.insert(input.index);
  for (const Identity &array : callee.arrays) {
    int input = array.soleInput();
    Origin origin = input == noInput ? Origin{} : originOf(call, input, spelling);
    std::optional<DeclaredKey> key =
        origin.array ? noteDeclared(variableOf(origin.array), origin.member) : DeclaredKey{};
    if (!origin.isKnown || !key) {
      unbound.push_back(&array);
      continue;
    }
    guest.named[input] = *key;
    if (origin.array && !traced.count(input) && variableOf(origin.array)->hasLocalStorage() &&
        variableOf(origin.array)->getType()->isArrayType())
      lent[origin.array] = spelling.span(call.whole);
  }
  return unbound;
}

// A time loop that calls the same sweep again and again would hold its counts for the whole run.
bool Survey::canHostSweep(const Invocation &call, const Loop &loop) {
  return isShort(loop.own, spelling) ||
         (isCounted(loop.own) && mentionsChanging(call.whole, effects.ofIterations(loop.own)));
}

void Survey::placeGuest(const Invocation &call, llvm::ArrayRef<const Identity *> arrays,
                        bool sweeps, GuestCall &guest) {
  for (size_t depth = loops.size(); depth > at.firstLoop; depth--) {
    const Loop &loop = loops[depth - 1];
    auto staysPut = [&](const Identity *array) {
      return identifyAcross(call, *array, effects.ofIterations(loop.statement), locals,
                            loop.statement)
          .has_value();
    };
    if (!loop.host || !llvm::all_of(arrays, staysPut) || (sweeps && !canHostSweep(call, loop)))
      break;
    guest.host = loop.host;
    if (!loop.joinsOuter) break;
  }
  if (!outline.twin) return;
  std::vector<Identity> own;
  for (const Identity *array : arrays)
    if (auto identity = identifyAcross(call, *array, effects.of(body), locals, body)) {
      own.push_back(*identity);
      if (array->soleInput() != noInput)
        guest.forwarded[array->soleInput()] = identity->soleInput();
    }
  guest.inTwin = own.size() == arrays.size();
  if (guest.inTwin) llvm::for_each(own, [&](const Identity &array) { addTwinArray(array); });
  if (guest.host && !guest.inTwin) outline.twin.reset();
}

// An access outside the callee's loops moves with the caller's.
void Survey::findGuestPatterns(const Invocation &call, const Surveyed &callee, GuestCall &guest) {
  if (loops.size() == at.firstLoop) return;
  const Stmt *loop = loops.back().own;
  AccessorCall frame{&call, nullptr};
  for (const auto &[key, lvalue] : callee.straightAccesses) {
    const Site &site = callee.outline.probes.at(key).site;
    Pattern pattern = patternOf(lvalue, std::max(site.elementSize, site.bytes), loop,
                                effects.ofIterations(loop), locals, spelling, &frame);
    guest.patterns[key] = {pattern.kind, pattern.stride};
  }
}

bool Survey::addGuest(const Invocation &call) {
  const FunctionDecl *definition = nullptr;
  if (!surveys.hasTwins || !call.callee || call.isLibrary() || !call.callee->getBody(definition) ||
      effects.ofCallee(call).escapes || at.sealed || at.detachTo || !at.frame || !canMark ||
      (loops.size() == at.firstLoop && !outline.twin) || dependsOnOrder(call))
    return false;
  const Surveyed &callee = surveys.of(definition);
  std::optional<Redirection> redirection =
      callee.outline.twin ? redirect(call, spelling) : std::nullopt;
  if (!redirection) return false;
  GuestCall guest;
  guest.callee = spelling.offset(definition->getBody()->getBeginLoc());
  guest.scope = at.scope;
  guest.redirection = *redirection;
  guest.mustBeSmall = at.vectorOnly;
  placeGuest(call, bindInputs(call, callee, guest), effects.sweepsOf(definition->getBody()), guest);
  findGuestPatterns(call, callee, guest);
  // A pack expansion makes several calls of one text.
  if (auto [entry, added] = outline.guests.try_emplace(spelling.span(call.whole), guest); !added)
    entry->second.host = entry->second.inTwin = false;
  return guest.host || guest.inTwin;
}

} // namespace parlance
