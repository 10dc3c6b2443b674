// Finds the calls that enter the set of active sentences, and what libraries do to their operands.
#include "instrumenter/pass/plan/walker.h"

#include "format/probes.h"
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

bool Survey::needsMark(const Expr *expression) {
  std::optional<Invocation> call = Invocation::of(expression);
  return call ? effects.needsMark(*call) : isa<CXXNewExpr>(expression);
}

bool Survey::addMark(Span span, Mark::Kind kind, const Expr *call, const std::string &pieceSize) {
  if (span.empty() || at.sealed || at.vectorOnly || at.underMark ||
      (kind != Mark::Initializer && (!canMark || !at.frame)) || (call && at.detachTo))
    return false;
  Mark mark{kind, kind == Mark::Initializer ? 0 : at.frame, at.scope, "", 0, {}};
  std::optional<Invocation> invocation = call ? Invocation::of(call) : std::nullopt;
  if (call) mark.flows = flows.of(call);
  if (call)
    mark.callee = !invocation ? "new" : invocation->callee ? shortName(invocation->callee) : "";
  if (invocation) mark.libraryChannel = allocationChannel(*invocation);
  mark.pieceSize = pieceSize;
  if (!mark.pieceSize.empty()) mark.libraryChannel = __parlance_channel_result;
  mark.flags = call ? 0 : +CALL_IS_NO_ALLOCATOR;
  outline.marks.try_emplace(span, mark);
  if (call) markedCalls.emplace_back(span, call);
  return true;
}

// Whether a container's first values are counted is known only after its mark is made.
void Survey::settleMarks() {
  for (auto [span, call] : markedCalls)
    outline.marks.at(span).flags |=
        allocationFlags(call, surveys.seen, spelling.context) | surveys.escapes.ofResult(call);
}

void Survey::walkLibraryOperands(const Invocation &call) {
  for (TouchedOperand operand : touchedOperands(call))
    if (operand.verbs) addAccess(operand.lvalue, operand.verbs, operand.parts);
}

void Survey::addHandOvers(const Invocation &call) {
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

void Survey::walkCall(const Invocation &call) {
  if (call.callee && call.callee->isConsteval()) return;
  std::string pieceSize = sizeOfPiece(call, spelling);
  bool carves = !pieceSize.empty();
  bool wanted = isWrittenOut(call, spelling) && (effects.needsMark(call) || carves);
  // A guest may lose its mark, so it cannot stand for the calls among its arguments.
  bool isGuest = wanted && !carves && addGuest(call);
  bool marked =
      wanted && addMark(spelling.span(call.whole), Mark::Value, call.whole, pieceSize) && !isGuest;
  std::vector<Transfer> transfers = transfersOf(call, spelling);
  for (auto [index, transfer] : llvm::enumerate(transfers))
    addOperand(call.whole, int(index), transfer, "");
  if (transfers.empty())
    addHandOvers(call);
  else
    surveys.seen.insert(call.whole);
  walkLibraryOperands(call);
  SaveAndRestore under(at.underMark, at.underMark || marked);
  walkChildren(call.whole);
}

// A container that starts with values, rather than zeroes, has had them written. `after` is where
// a statement can name it.
void Survey::addConstruction(const Expr *construction, const std::string &name, unsigned after) {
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
  probe.site.bytes = probe.site.elementSize = spelling.sizeOf(elementOf(type));
  probe.site.name = name;
  probe.site.elementType = spelling.typeName(elementOf(type));
  probe.site.pattern = PATTERN_SEQUENTIAL;
  probe.anchor = {Anchor::Following, {after, after}, {}};
  probe.address = "__parlance_first(" + name + ")";
  probe.addressIsElement = true;
  probe.amount = name + ".size()";
  addProbe({spelling.span(construction), 1}, probe, nullptr);
  const Expr *source = call->arguments[0];
  bool copies = llvm::any_of(call->arguments, [&](const Expr *argument) {
    return leadsToElements(argument->getType()) && argument->getType() != elementOf(type);
  });
  if (!copies) surveys.seen.insert(construction);
  if (call->arguments.size() != 1 || !isContiguousContainer(source->getType()) ||
      !isRepeatable(source))
    return;
  surveys.seen.insert(construction);
  probe.site.verbs = VERB_READS;
  probe.address = "__parlance_first(" + spelling.text(source) + ")";
  addProbe({spelling.span(construction), 2}, probe, nullptr);
}

void Survey::walkDeclarations(const DeclStmt *node) {
  Span whole = spelling.span(node);
  bool standsAlone = inBlock.contains(node) && !whole.empty();
  unsigned previousEnd = 0;
  for (const Decl *declaration : node->decls()) {
    const auto *variable = dyn_cast<VarDecl>(declaration);
    if (!variable) continue;
    const Expr *initializer = hasConstantInitializer(variable) ? nullptr : variable->getInit();
    // A constructor has no expression to mark, so its mark goes in front of its declarator.
    const Expr *construction = initializer ? bare(initializer) : nullptr;
    bool marked = false;
    if (construction && isa<CXXConstructExpr>(construction) && standsAlone &&
        !isa<CXXTemporaryObjectExpr>(construction) && needsMark(construction)) {
      unsigned comma = spelling.expansion.skipBlanks(previousEnd);
      if (!previousEnd)
        marked = addMark({whole.begin, whole.begin + 1}, Mark::Declaration, construction);
      else if (spelling.context.getLangOpts().CPlusPlus11 &&
               !variable->getType()->getContainedDeducedType() &&
               spelling.expansion.text()[comma] == ',')
        marked = addMark({comma, comma + 1}, Mark::Declarator, construction);
    }
    SaveAndRestore under(at.underMark, at.underMark || marked);
    walk(initializer);
    if (construction && standsAlone)
      addConstruction(construction, variable->getNameAsString(), whole.end);
    previousEnd = spelling.span(variable->getSourceRange()).end;
    noteLocalArrays(variable, standsAlone ? whole.end : 0);
  }
}

// A member's or a global's initialiser runs outside every frame.
void Survey::walkInitializer(const Path &path, const Expr *initializer) {
  const Expr *value = bare(initializer);
  if (const auto *list = dyn_cast<InitListExpr>(value); list && list->getNumInits() == 1)
    value = bare(list->getInit(0));
  const Expr *argument = needsMark(value) ? commaSafeArgument(initializer, spelling) : nullptr;
  if (!argument || !addMark(spelling.span(argument), Mark::Initializer, value)) return;
  outline.marks.at(spelling.span(argument)).flows = flows.into(path, initializer);
}

Outline Survey::ofInitializer(const Path &path) {
  walkInitializer(path, cast<Expr>(body));
  settleMarks();
  return outline;
}

} // namespace parlance
