// Finds the calls that enter the set of active sentences, and what libraries do to their operands.
#include "instrumenter/pass/plan/walker.h"

#include "format/probes.h"
#include "instrumenter/pass/analysis/calls/accessor.h"
#include "instrumenter/pass/analysis/calls/allocators.h"
#include "instrumenter/pass/analysis/calls/operands.h"
#include "instrumenter/pass/analysis/calls/ownership.h"
#include "instrumenter/pass/analysis/dataflow/suballocations.h"

#include <llvm/Support/SaveAndRestore.h>

using namespace clang;
using llvm::SaveAndRestore;

namespace parlance {
namespace {

// Clang gives calls that nobody wrote the place of their operand.
bool isWrittenOut(const Invocation &call, const Spelling &spelling) {
  if (const auto *construction = dyn_cast<CXXConstructExpr>(call.whole))
    return isa<CXXTemporaryObjectExpr>(construction);
  if (isa<UserDefinedLiteral>(call.whole) || call.operatorKind() == OO_Arrow) return false;
  if (isa<CXXOperatorCallExpr>(call.whole)) return true;
  Span span = spelling.span(call.whole);
  return !isa_and_nonnull<CXXConversionDecl>(call.callee) && !span.empty() &&
         spelling.expansion.text()[span.end - 1] == ')';
}

// It must stay a constant expression, or is run before there is a frame to count in.
bool hasConstantInitializer(const VarDecl *variable) {
  return !variable->hasLocalStorage() || variable->isConstexpr() ||
         (variable->getASTContext().getLangOpts().CPlusPlus &&
          variable->isUsableInConstantExpressions(variable->getASTContext()));
}

// An argument that means the same after a comma, which a null constant or a list would not.
const Expr *commaSafeArgument(const Expr *initializer, const Spelling &spelling) {
  const auto *construction = dyn_cast<CXXConstructExpr>(initializer->IgnoreImplicit());
  if (const auto *list = dyn_cast<InitListExpr>(initializer->IgnoreImplicit()))
    return list->getNumInits() == 1 ? commaSafeArgument(list->getInit(0), spelling) : nullptr;
  if (!construction || isa<CXXTemporaryObjectExpr>(construction)) return initializer;
  for (const Expr *argument : construction->arguments()) {
    const Expr *written = argument->IgnoreImplicit();
    Span span = spelling.span(argument);
    if (span.empty() || spelling.expansion.text()[span.begin] == '{' ||
        isa<CXXDefaultArgExpr, CXXConstructExpr>(written) ||
        !(written->getType()->isScalarType() || written->getType()->isRecordType()) ||
        spelling.expansion.text().drop_front(span.end).ltrim().starts_with("..."))
      continue;
    bool narrows =
        construction->isListInitialization() && written->getType() != argument->getType();
    if (!narrows && (written->getType()->isPointerType() || !argument->getType()->isPointerType()))
      return argument;
  }
  return nullptr;
}

// Could be an array of the user's, as a `FILE *` or a function cannot.
bool leadsToArray(const Expr *argument, bool toLibrary) {
  QualType type = bare(argument)->getType();
  if (argument->getType()->isIntegerType()) return false;
  if (isContiguousContainer(type))
    return argument->isLValue() && libraryClass(type) != "basic_string";
  if (isContiguousIterator(type)) return true;
  if (!type->isPointerType() && !type->isArrayType()) return false;
  QualType element = elementOf(type);
  const RecordDecl *record = element->getAsRecordDecl();
  // Pointers to records are mostly handles, and go between the user's own units all the time.
  if (record) return toLibrary && isUsers(record) && !isStandard(record);
  return !element->isFunctionType();
}

} // namespace

bool Walker::needsCallSite(const Expr *expression) {
  std::optional<Invocation> call = Invocation::of(expression);
  return call ? effects.needsCallSite(*call) : isa<CXXNewExpr>(expression);
}

bool Walker::addCallSite(Span span, CallSite::Kind kind, const Expr *call,
                         const std::string &suballocationSize) {
  if (span.empty() || at.forbidsProbes || at.vectorOnly || at.underCallSite ||
      (kind != CallSite::Initializer && (!allowsCallSites || !at.frame)) ||
      (call && at.probesBefore))
    return false;
  CallSite callSite{{at.scope}, kind, kind == CallSite::Initializer ? 0 : at.frame};
  std::optional<Invocation> invocation = call ? Invocation::of(call) : std::nullopt;
  if (call) callSite.flows = flows.of(call);
  if (call)
    callSite.callee = !invocation ? "new" : invocation->callee ? shortName(invocation->callee) : "";
  if (invocation) callSite.libraryChannel = allocationChannel(*invocation);
  callSite.suballocationSize = suballocationSize;
  if (!callSite.suballocationSize.empty()) callSite.libraryChannel = __parlance_channel_result;
  callSite.flags = call ? 0 : +CALL_IS_NO_ALLOCATOR;
  plan.callSites.try_emplace(span, callSite);
  if (call) probedCalls.emplace_back(span, call);
  return true;
}

// Whether a container's first values are counted is known only after its call-site probe is made.
void Walker::settleCallSites() {
  for (auto [span, call] : probedCalls)
    plan.callSites.at(span).flags |=
        allocationFlags(call, cache.seen, spelling.context) | cache.escapes.ofResult(call);
}

void Walker::walkLibraryOperands(const Invocation &call) {
  for (TouchedOperand operand : touchedOperands(call))
    if (operand.verbs) addAccess(operand.lvalue, operand.verbs, operand.parts);
}

void Walker::addHandOvers(const Invocation &call) {
  if (!call.callee || call.callee->isTrivial()) return;
  bool library = call.isLibrary() || (isStandard(call.callee) && !call.callee->isDefined());
  if (library ? (leavesElementsAlone(call) && !resizeWrites(call, spelling.context)) ||
                    keepsPointers(call)
              : call.callee->isDefined() || call.isVirtual())
    return;
  const auto *construction = dyn_cast<CXXConstructExpr>(call.whole);
  if (construction ? construction->getParenOrBraceRange().isInvalid()
                   : !isWrittenOut(call, spelling))
    return;
  std::vector<const Expr *> operands = call.arguments;
  if (library && call.object) operands.push_back(call.object);
  for (auto [index, operand] : llvm::enumerate(operands))
    if (leadsToArray(operand, library) && !isTransferBuffer(call, index) &&
        !isa<CXXDefaultArgExpr>(operand) && (library || !isContiguousContainer(operand->getType())))
      addOperand(call.whole, int(index), {operand, VERB_HANDS_OVER, 0, ""}, shortName(call.callee));
}

void Walker::walkCall(const Invocation &call) {
  if (call.callee && call.callee->isConsteval()) return;
  std::string suballocationSize = sizeOfSuballocation(call, spelling);
  bool suballocates = !suballocationSize.empty();
  bool wanted = isWrittenOut(call, spelling) && (effects.needsCallSite(call) || suballocates);
  // A hoisted call may lose its probe, so it cannot stand for the calls among its arguments.
  bool isHoisted = wanted && !suballocates && hoistCall(call);
  bool hasCallSite =
      wanted &&
      addCallSite(spelling.span(call.whole), CallSite::Value, call.whole, suballocationSize) &&
      !isHoisted;
  std::vector<Transfer> transfers = transfersOf(call, spelling);
  for (auto [index, transfer] : llvm::enumerate(transfers))
    addOperand(call.whole, int(index), transfer, "");
  if (transfers.empty())
    addHandOvers(call);
  else
    cache.seen.insert(call.whole);
  walkLibraryOperands(call);
  SaveAndRestore under(at.underCallSite, at.underCallSite || hasCallSite);
  walkChildren(call.whole);
}

// A container that starts with values, rather than zeroes, has had them written. `after` is where
// a statement can name it.
void Walker::addConstruction(const Expr *construction, const std::string &name, unsigned after) {
  std::optional<Invocation> call = Invocation::of(construction);
  QualType type = construction->getType();
  if (!call || !isa<CXXConstructExpr>(construction) || !isContiguousContainer(type) ||
      !llvm::is_contained({"vector", "valarray"}, libraryClass(type)) ||
      !isCopiedPlainly(elementOf(type)))
    return;
  llvm::erase_if(call->arguments, llvm::IsaPred<CXXDefaultArgExpr>);
  if (call->arguments.empty() || movesContainer(*call) ||
      (call->arguments.size() == 1 && call->arguments[0]->getType()->isIntegerType()))
    return;
  Probe probe;
  probe.site.verbs = VERB_WRITES;
  probe.site.bytes = spelling.sizeOf(elementOf(type));
  probe.site.name = name;
  probe.site.element = spelling.elementType(elementOf(type));
  probe.site.pattern = PATTERN_SEQUENTIAL;
  probe.insertion = {Insertion::Following, {after, after}, {}};
  probe.address = "__parlance_first(" + name + ")";
  probe.addressIsElement = true;
  probe.amount = name + ".size()";
  addProbe({spelling.span(construction), 1}, probe, nullptr);
  const Expr *source = call->arguments[0];
  bool copies = llvm::any_of(call->arguments, [&](const Expr *argument) {
    return leadsToElements(argument->getType()) && argument->getType() != elementOf(type);
  });
  if (!copies) cache.seen.insert(construction);
  if (call->arguments.size() != 1 || !isContiguousContainer(source->getType()) ||
      !isRepeatable(source))
    return;
  cache.seen.insert(construction);
  probe.site.verbs = VERB_READS;
  probe.address = "__parlance_first(" + spelling.text(source) + ")";
  addProbe({spelling.span(construction), 2}, probe, nullptr);
}

void Walker::walkDeclarations(const DeclStmt *node) {
  Span whole = spelling.span(node);
  bool standsAlone = inBlock.contains(node) && !whole.empty();
  unsigned previousEnd = 0;
  for (const Decl *declaration : node->decls()) {
    const auto *variable = dyn_cast<VarDecl>(declaration);
    if (!variable) continue;
    const Expr *initializer = hasConstantInitializer(variable) ? nullptr : variable->getInit();
    // A constructor has no expression to probe, so its probe goes in front of its declarator.
    const Expr *construction = initializer ? bare(initializer) : nullptr;
    bool hasCallSite = false;
    if (construction && isa<CXXConstructExpr>(construction) && standsAlone &&
        !isa<CXXTemporaryObjectExpr>(construction) && needsCallSite(construction)) {
      unsigned comma = spelling.expansion.skipBlanks(previousEnd);
      if (!previousEnd)
        hasCallSite =
            addCallSite({whole.begin, whole.begin + 1}, CallSite::Declaration, construction);
      else if (spelling.context.getLangOpts().CPlusPlus11 &&
               !variable->getType()->getContainedDeducedType() &&
               spelling.expansion.text()[comma] == ',')
        hasCallSite = addCallSite({comma, comma + 1}, CallSite::Declarator, construction);
    }
    SaveAndRestore under(at.underCallSite, at.underCallSite || hasCallSite);
    walk(initializer);
    if (construction && standsAlone)
      addConstruction(construction, variable->getNameAsString(), whole.end);
    previousEnd = spelling.span(variable->getSourceRange()).end;
    noteLocalArrays(variable, standsAlone ? whole.end : 0);
  }
}

// A member's or a global's initialiser runs outside every frame.
void Walker::walkInitializer(const Path &path, const Expr *initializer) {
  const Expr *value = bare(initializer);
  if (const auto *list = dyn_cast<InitListExpr>(value); list && list->getNumInits() == 1)
    value = bare(list->getInit(0));
  const Expr *argument = needsCallSite(value) ? commaSafeArgument(initializer, spelling) : nullptr;
  if (!argument || !addCallSite(spelling.span(argument), CallSite::Initializer, value)) return;
  plan.callSites.at(spelling.span(argument)).flows = flows.into(path, initializer);
}

Plan Walker::ofInitializer(const Path &path) {
  walkInitializer(path, cast<Expr>(body));
  settleCallSites();
  return plan;
}

} // namespace parlance
