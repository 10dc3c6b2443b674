// Finds the calls to hoist: those whose counts a loop of the caller can keep, because the callee
// stays in the same arrays from one call to the next.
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
bool Walker::dependsOnOrder(const Invocation &call) {
  const auto *operation = dyn_cast<CXXOperatorCallExpr>(call.whole);
  return operation && operation->isAssignmentOp() &&
         llvm::any_of(operation->arguments(), [&](const Expr *operand) {
           const Effects &changes = effects.of(operand);
           return changes.changesMemory || changes.escapes || mentionsChanging(operand, changes);
         });
}

// Notes what an access needs if calls to this function are to be hoisted.
void Walker::noteForClone(Probe &probe, const Expr *source) {
  if (!plan.clonePlan || !probe.needsAddress() || probe.insertion.kind == Insertion::None) return;
  std::optional<Identity> identity =
      source ? identify(source, effects.of(body), locals, body) : std::nullopt;
  if (!identity) return plan.clonePlan.reset();
  probe.input = identity->soleInput();

  addCloneArray(*identity);
}

void Walker::addCloneArray(const Identity &identity) {
  if (llvm::none_of(cloneArrays, [&](const Identity &known) { return known.key == identity.key; }))
    cloneArrays.push_back(identity);
}

// Binds the inputs whose arrays the call names, and returns the arrays that only the run can find.
std::vector<const Identity *>
Walker::bindInputs(const Invocation &call, const PlannedFunction &callee, HoistedCall &hoisted) {
  std::vector<const Identity *> unbound;
  std::set<int> traced; // inputs through which the run has to find something
  for (const Identity &array : callee.arrays)
    if (array.soleInput() == noInput)
      for (const Identity::Input &input : array.inputs) traced.insert(input.index);
  for (const Identity &array : callee.arrays) {
    int input = array.soleInput();
    Origin origin = input == noInput ? Origin{} : originOf(call, input, spelling);
    std::optional<ArrayKey> key =
        origin.array ? noteDeclared(variableOf(origin.array), origin.member) : ArrayKey{};
    if (!origin.isKnown || !key) {
      unbound.push_back(&array);
      continue;
    }
    hoisted.named[input] = *key;
    if (origin.array && !traced.count(input) && variableOf(origin.array)->hasLocalStorage() &&
        variableOf(origin.array)->getType()->isArrayType())
      lent[origin.array] = spelling.span(call.whole);
  }
  return unbound;
}

// A time loop that calls the same sweep again and again would hold its counts for the whole run.
bool Walker::canCountSweep(const Invocation &call, const Loop &loop) {
  return isShort(loop.own, spelling) ||
         (isCounted(loop.own) && mentionsChanging(call.whole, effects.ofIterations(loop.own)));
}

void Walker::findCountingLoopOfCall(const Invocation &call, llvm::ArrayRef<const Identity *> arrays,
                                    bool sweeps, HoistedCall &hoisted) {
  for (size_t depth = loops.size(); depth > at.firstLoop; depth--) {
    const Loop &loop = loops[depth - 1];
    auto staysPut = [&](const Identity *array) {
      return identifyAcross(call, *array, effects.ofIterations(loop.statement), locals,
                            loop.statement)
          .has_value();
    };
    if (!loop.countingLoop || !llvm::all_of(arrays, staysPut) ||
        (sweeps && !canCountSweep(call, loop)))
      break;
    hoisted.countingLoop = loop.countingLoop;
    if (!loop.joinsOuter) break;
  }
  if (!plan.clonePlan) return;
  std::vector<Identity> own;
  for (const Identity *array : arrays)
    if (auto identity = identifyAcross(call, *array, effects.of(body), locals, body)) {
      own.push_back(*identity);
      if (array->soleInput() != noInput)
        hoisted.forwarded[array->soleInput()] = identity->soleInput();
    }
  hoisted.inClone = own.size() == arrays.size();
  if (hoisted.inClone) llvm::for_each(own, [&](const Identity &array) { addCloneArray(array); });
  if (hoisted.countingLoop && !hoisted.inClone) plan.clonePlan.reset();
}

// An access outside the callee's loops moves with the caller's.
void Walker::findPatterns(const Invocation &call, const PlannedFunction &callee,
                          HoistedCall &hoisted) {
  if (loops.size() == at.firstLoop) return;
  const Stmt *loop = loops.back().own;
  AccessorCall frame{&call, nullptr};
  for (const auto &[key, lvalue] : callee.straightAccesses) {
    const Site &site = callee.plan.probes.at(key).site;
    Pattern pattern = patternOf(lvalue, std::max(site.element.size, site.bytes), loop,
                                effects.ofIterations(loop), locals, spelling, &frame);
    hoisted.patterns[key] = {pattern.kind, pattern.stride};
  }
}

bool Walker::hoistCall(const Invocation &call) {
  const FunctionDecl *definition = nullptr;
  if (!cache.allowsClones || !call.callee || call.isLibrary() ||
      !call.callee->getBody(definition) || effects.ofCallee(call).escapes || at.forbidsProbes ||
      at.probesBefore || !at.frame || !allowsCallSites ||
      (loops.size() == at.firstLoop && !plan.clonePlan) || dependsOnOrder(call))
    return false;
  const PlannedFunction &callee = cache.of(definition);
  std::optional<Redirection> redirection =
      callee.plan.clonePlan ? redirect(call, spelling) : std::nullopt;
  if (!redirection) return false;
  HoistedCall hoisted;
  hoisted.callee = spelling.offset(definition->getBody()->getBeginLoc());
  hoisted.scope = at.scope;
  hoisted.redirection = *redirection;
  hoisted.mustBeSmall = at.vectorOnly;
  findCountingLoopOfCall(call, bindInputs(call, callee, hoisted),
                         effects.sweepsOf(definition->getBody()), hoisted);
  findPatterns(call, callee, hoisted);
  // A pack expansion makes several calls of one text.
  if (auto [entry, added] = plan.hoistedCalls.try_emplace(spelling.span(call.whole), hoisted);
      !added)
    entry->second.countingLoop = entry->second.inClone = false;
  return hoisted.countingLoop || hoisted.inClone;
}

} // namespace parlance
