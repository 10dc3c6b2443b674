// Traces a callee's arrays through the arguments of its call, and out through the caller's loops.
#include "instrumenter/pass/planners/clone_planner.h"

#include "instrumenter/pass/analysis/arrays/place.h"
#include "instrumenter/pass/analysis/dataflow/pattern.h"
#include "instrumenter/pass/planners/copies/cloning.h"

#include <clang/AST/StmtOpenMP.h>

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
  if (!node->isGLValue()) return {isa<CallExpr, CXXConstructExpr>(node)};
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
  const auto *binary = dyn_cast<BinaryOperator>(node);
  if (node->getType()->isArrayType()) return originOfObject(node, spelling);
  if (const Expr *object = addressedBy(node)) return originOfObject(object, spelling);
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

bool mentionsChanging(const Stmt *code, const Effects &changes) {
  return anyNode(code, [&](const Stmt *node) {
    const VarDecl *variable = isa<DeclRefExpr>(node) ? variableOf(cast<Expr>(node)) : nullptr;
    return variable && changes.changes(variable);
  });
}

// An assignment operator takes its right side first, and a function need not.
bool dependsOnOrder(const Invocation &call, EffectsAnalysis &effects) {
  const auto *operation = dyn_cast<CXXOperatorCallExpr>(call.whole);
  return operation && operation->isAssignmentOp() &&
         llvm::any_of(operation->arguments(), [&](const Expr *operand) {
           const Effects &changes = effects.of(operand);
           return changes.changesMemory || changes.escapes || mentionsChanging(operand, changes);
         });
}

} // namespace

void ClonePlanner::considerClone() {
  clonePlan = planClone(function, spelling);
  if (!clonePlan) return;
  QualType result = function->getReturnType();
  const Effects &changes = effects.of(body);
  clonePlan->keepsPointers =
      changes.storesPointers || !(result->isVoidType() || result->isArithmeticType());
  clonePlan->canAccumulate =
      clonePlan->standsIn && !changes.escapes && effects.sweepsOf(body) <= 1 &&
      !anyNode(body, [](const Stmt *node) { return isa<OMPExecutableDirective>(node); });
}

void ClonePlanner::ruleOutAccumulating() {
  if (clonePlan) clonePlan->canAccumulate = false;
}

void ClonePlanner::noteAccess(ProbeKey key, const Expr *lvalue) {
  if (accumulates() && !at.inAnyLoop) straightAccesses[key] = lvalue;
}

int ClonePlanner::noteAddress(const Expr *source) {
  std::optional<Identity> identity =
      accumulates() && source ? identify(source, effects.of(body), locals, body) : std::nullopt;
  if (identity)
    addCloneArray(*identity);
  else
    ruleOutAccumulating();
  return identity ? identity->soleInput() : noInput;
}

void ClonePlanner::addCloneArray(const Identity &identity) {
  if (llvm::none_of(cloneArrays, [&](const Identity &known) { return known.key == identity.key; }))
    cloneArrays.push_back(identity);
}

// Binds the inputs whose arrays the call names, and returns the arrays that only the run can find.
std::vector<const Identity *> ClonePlanner::bindInputs(const Invocation &call,
                                                       const PlannedFunction &callee,
                                                       RedirectedCall &hoisted) {
  std::vector<const Identity *> unbound;
  std::set<int> traced; // inputs through which the run has to find something
  for (const Identity &array : callee.arrays)
    if (array.soleInput() == noInput)
      for (const Identity::Input &input : array.inputs) traced.insert(input.index);
  for (const Identity &array : callee.arrays) {
    int input = array.soleInput();
    Origin origin = input == noInput ? Origin{} : originOf(call, input, spelling);
    std::optional<ArrayKey> key =
        origin.array ? declared.find(origin.array, origin.member) : ArrayKey{};
    if (!origin.isKnown || !key) {
      unbound.push_back(&array);
      continue;
    }
    hoisted.named[input] = *key;
    if (origin.array && !traced.count(input) && variableOf(origin.array)->hasLocalStorage() &&
        variableOf(origin.array)->getType()->isArrayType())
      declared.noteLent(origin.array, spelling.span(call.whole));
  }
  return unbound;
}

void ClonePlanner::place(const Invocation &call, llvm::ArrayRef<const Identity *> arrays,
                         RedirectedCall &hoisted) {
  for (const Loop *loop = at.loop; loop && loop->countingLoop; loop = loop->outer) {
    auto staysPut = [&](const Identity *array) {
      return identifyAcross(call, *array, effects.ofIterations(loop->statement), locals,
                            loop->statement)
          .has_value();
    };
    // A time loop that repeats the same sweep would hold its counts for the whole run.
    bool repeatsSweep =
        effects.sweepsOf(call.callee->getBody()) && !isShort(loop->own, spelling) &&
        !(isCounted(loop->own) && mentionsChanging(call.whole, effects.ofIterations(loop->own)));
    if (!llvm::all_of(arrays, staysPut) || repeatsSweep) break;
    hoisted.countingLoop = loop->countingLoop;
    if (!loop->joinsOuter) break;
  }
  if (!accumulates()) return;
  std::vector<Identity> own;
  for (const Identity *array : arrays)
    if (auto identity = identifyAcross(call, *array, effects.of(body), locals, body)) {
      own.push_back(*identity);
      if (array->soleInput() != noInput)
        hoisted.forwarded[array->soleInput()] = identity->soleInput();
    }
  hoisted.inClone = own.size() == arrays.size();
  if (hoisted.inClone) llvm::for_each(own, [&](const Identity &array) { addCloneArray(array); });
  if (hoisted.countingLoop && !hoisted.inClone) ruleOutAccumulating();
}

const FunctionDecl *ClonePlanner::candidate(const Invocation &call) {
  const FunctionDecl *definition = nullptr;
  if (!call.callee || call.isLibrary() || !call.callee->getBody(definition) || at.forbidsProbes ||
      at.probesBefore || !at.frame || !at.allowsCallSites || dependsOnOrder(call, effects))
    return nullptr;
  return definition;
}

void ClonePlanner::hoist(const Invocation &call, const PlannedFunction &callee,
                         RedirectedCall &hoisted) {
  hoisted.mustBeSmall = at.vectorOnly;
  place(call, bindInputs(call, callee, hoisted), hoisted);
  // An access outside the callee's loops moves with the caller's.
  AccessorCall frame{&call, nullptr};
  for (const auto &[key, lvalue] : callee.straightAccesses)
    if (at.loop)
      hoisted.patterns[key] = patternOf(lvalue, callee.plan.probes.at(key).site, at.loop->own,
                                        effects, locals, spelling, &frame);
}

bool ClonePlanner::add(const Invocation &call, const PlannedFunction &callee) {
  const std::optional<ClonePlan> &theirs = callee.plan.clonePlan;
  std::optional<Redirection> redirection =
      theirs && theirs->standsIn ? redirect(call, spelling) : std::nullopt;
  unsigned start = spelling.offset(call.callee->getBody()->getBeginLoc());
  // A template's clone is not declared before its own text.
  if (!redirection || start == spelling.offset(body->getBeginLoc())) return false;
  RedirectedCall found{start, at.scope, at.frame, *redirection};
  if (theirs->canAccumulate && (at.loop || accumulates())) hoist(call, callee, found);
  // A pack expansion makes several calls of one text.
  if (auto [entry, added] = redirectedCalls.try_emplace(spelling.span(call.whole), found); !added)
    entry->second.isAgreed = false;
  return found.countingLoop || found.inClone;
}

void ClonePlanner::finish(PlannedFunction &planned) {
  planned.plan.redirectedCalls = std::move(redirectedCalls);
  planned.plan.clonePlan = std::move(clonePlan);
  planned.arrays = std::move(cloneArrays);
  planned.straightAccesses = std::move(straightAccesses);
}

} // namespace parlance
