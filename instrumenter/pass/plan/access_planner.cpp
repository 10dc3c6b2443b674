// Finds the reads and writes in expressions, and the text at which each can be probed.
#include "instrumenter/pass/plan/walker.h"

#include "instrumenter/pass/analysis/calls/accessor.h"
#include "instrumenter/pass/analysis/calls/ownership.h"
#include "instrumenter/pass/analysis/dataflow/pattern.h"
#include "instrumenter/pass/source/dialect.h"

#include <llvm/Support/SaveAndRestore.h>

using namespace clang;
using llvm::SaveAndRestore;

namespace parlance {
namespace {

constexpr unsigned readsAndWrites = VERB_READS | VERB_WRITES;

// A bit-field or a vector lane has no address, but what holds it has.
const Expr *addressable(const Expr *lvalue, bool &isPointer) {
  for (;;) {
    lvalue = lvalue->IgnoreParens();
    const auto *member = dyn_cast<MemberExpr>(lvalue);
    const auto *lane = dyn_cast<ArraySubscriptExpr>(lvalue);
    const auto *part = dyn_cast<UnaryOperator>(lvalue);
    if (member && lvalue->refersToBitField()) {
      isPointer = member->isArrow();
      lvalue = member->getBase();
      if (isPointer) return lvalue;
    } else if (lane && lane->getBase()->getType()->isVectorType()) {
      lvalue = lane->getBase();
    } else if (part && part->getOpcode() != UO_Deref) {
      lvalue = part->getSubExpr();
    } else {
      return lvalue;
    }
  }
}

bool isImplicitThis(const Expr *expression) {
  const auto *self = dyn_cast<CXXThisExpr>(expression->IgnoreParenImpCasts());
  return self && self->isImplicit();
}

bool isArrowCall(const Expr *expression) {
  const auto *call = dyn_cast<CXXOperatorCallExpr>(expression->IgnoreImpCasts());
  return call && call->getOperator() == OO_Arrow;
}

// Whether a comma can go in front of it: the operand is written out, and is no braced list.
bool takesComma(const Expr *operand) {
  return operand && !isImplicitThis(operand) && !isArrowCall(operand) &&
         !isa<InitListExpr>(operand->IgnoreImplicit());
}

std::string nameOf(const Expr *source) {
  std::optional<Path> path = Path::of(source);
  if (!path) return "";
  // An element of a container is named by the container.
  std::string name = path->name();
  return source->isGLValue() && isa<CallExpr>(source) && StringRef(name).ends_with("[]")
             ? name.substr(0, name.size() - 2)
             : name;
}

// As the source of a place, an lvalue stands for the array that it lies in. That is not the one to
// which `rows[i]` leads.
const Expr *sourceOf(const Expr *operand) {
  const VarDecl *variable = variableOf(bare(operand));
  bool standsForElements = operand->isPRValue() || isStdArray(operand->getType()) ||
                           operand->getType()->isArrayType() ||
                           (variable && !variable->getType()->isReferenceType());
  return standsForElements ? operand : nullptr;
}

} // namespace

void Walker::walkExpression(const Expr *node) {
  const auto *cast = dyn_cast<ImplicitCastExpr>(node);
  const auto *binary = dyn_cast<BinaryOperator>(node);
  const auto *unary = dyn_cast<UnaryOperator>(node);
  if (cast && cast->getCastKind() == CK_LValueToRValue) addAccess(cast->getSubExpr(), VERB_READS);
  if (binary && binary->isAssignmentOp()) addAssignment(binary);
  if (unary && unary->isIncrementDecrementOp()) addAccess(unary->getSubExpr(), readsAndWrites);
  if (const auto *name = dyn_cast<DeclRefExpr>(node)) return noteEscape(name);
  if (const auto *atomic = dyn_cast<AtomicExpr>(node)) {
    StringRef name = atomic->getOpAsString();
    unsigned verbs = name.contains("load")                             ? +VERB_READS
                     : name.contains("store") || name.contains("init") ? +VERB_WRITES
                                                                       : readsAndWrites;
    addOperand(node, 0, {atomic->getPtr(), verbs, spelling.sizeOf(atomic->getValueType()), ""}, "");
  }

  if (binary && binary->isLogicalOp()) {
    walk(binary->getLHS());
    walkBranch(binary->getRHS());
  } else if (const auto *choice = dyn_cast<ConditionalOperator>(node)) {
    walk(choice->getCond());
    walkBranch(choice->getTrueExpr());
    walkBranch(choice->getFalseExpr());
  } else if (const auto *fallback = dyn_cast<BinaryConditionalOperator>(node)) {
    walk(fallback->getCommon());
    walkBranch(fallback->getFalseExpr());
  } else if (auto call = Invocation::of(node)) {
    walkCall(*call);
  } else if (isa<CXXNewExpr>(node) ||
             (isa<CXXFunctionalCastExpr>(node) && isa<CXXConstructExpr>(bare(node)) &&
              needsCallSite(bare(node)))) {
    SaveAndRestore under(at.underCallSite,
                         addCallSite(spelling.span(node), CallSite::Value, bare(node)) ||
                             at.underCallSite);
    walkChildren(node);
  } else if (const auto *lambda = dyn_cast<LambdaExpr>(node)) {
    for (const LambdaCapture &capture : lambda->captures())
      if (lambda->isInitCapture(&capture))
        walk(llvm::cast<VarDecl>(capture.getCapturedVar())->getInit());
    for (const Expr *captured : lambda->capture_inits())
      if (const auto *name = dyn_cast_or_null<DeclRefExpr>(captured)) noteEscape(name);
  } else if (const auto *block = dyn_cast<StmtExpr>(node)) {
    SaveAndRestore value(valueOfBlock, block->getSubStmt()->body_back());
    SaveAndRestore under(at.underCallSite, false);
    walkChildren(node);
  } else {
    walkChildren(node);
  }
}

Probe Walker::describeAccess(const Place &place, const Expr *lvalue, unsigned verbs) {
  Probe probe;
  probe.memberArray = place.memberArray;
  Site &site = probe.site;
  site.verbs = verbs;
  site.bytes = spelling.sizeOf(lvalue->getType());
  site.field = place.field;
  for (const FieldDecl *field : place.fields) {
    if (field->isInvalidDecl() || field->getParent()->isInvalidDecl()) break;
    site.fieldOffset += spelling.context.getFieldOffset(field) / 8;
    site.fieldSize = spelling.sizeOf(field->getType());
  }
  site.element = spelling.elementType(place.elementType);
  if (loops.size() > at.firstLoop) {
    const Stmt *loop = loops.back().own;
    Pattern pattern = patternOf(lvalue, std::max(site.element.size, site.bytes), loop,
                                effects.ofIterations(loop), locals, spelling);
    site.pattern = pattern.kind;
    site.stride = pattern.stride;
    probe.strideCode = pattern.strideCode;
  }
  if (!place.declared) {
    site.name = nameOf(place.source);
  } else if (auto key = noteDeclared(variableOf(place.declared), place.member)) {
    site.declared = *key;
    site.name = key->second;
    namedDirectly.insert(place.declared);
  }
  return probe;
}

unsigned Walker::steadySince(const Stmt *node, unsigned offset) const {
  unsigned since = 0;
  const auto *cast = dyn_cast<ImplicitCastExpr>(node);
  const auto *name = dyn_cast<DeclRefExpr>(node);
  const auto *binary = dyn_cast<BinaryOperator>(node);
  if (isa<CallExpr>(node) ||
      (binary && binary->isMultiplicativeOp() && binary->getOpcode() != BO_Mul))
    return UINT_MAX;
  if (cast && cast->getCastKind() == CK_LValueToRValue) {
    const VarDecl *variable = variableOf(cast->getSubExpr()->IgnoreParens());
    if (!variable || locals.isExposed(variable) || variable->getType()->isReferenceType())
      return UINT_MAX;
  }
  if (name && isa<BindingDecl>(name->getDecl())) return UINT_MAX;
  for (const Stmt *change :
       name ? locals.changesTo(variableOf(name)) : llvm::ArrayRef<const Stmt *>())
    if (spelling.offset(change->getBeginLoc()) <= offset)
      since = std::max(since, spelling.offset(change->getEndLoc()) + 1);
  for (const Stmt *child : evaluatedChildren(node))
    since = std::max(since, steadySince(child, offset));
  return since;
}

// The best insertion point leaves the access as it is and works its address out beside it, which
// keeps what the compiler knows about alignment and aliasing.
void Walker::findInsertion(Probe &probe, const Place &place, const Expr *lvalue) {
  bool cxx = spelling.context.getLangOpts().CPlusPlus;
  if (place.element && !place.fragile && place.element->isLValue()) {
    probe.wrapper = {Insertion::Lvalue, spelling.span(place.element), {}};
    probe.addressIsElement = place.element == lvalue->IgnoreParenImpCasts();
  } else if (!place.element && takesComma(place.operand)) {
    probe.wrapper = {Insertion::Pointer, spelling.span(place.operand), {}};
  } else if (!place.element && isArrowCall(place.operand) && !lvalue->refersToBitField()) {
    probe.wrapper = {Insertion::Lvalue, spelling.span(lvalue), {}};
    probe.addressIsElement = true;
  }
  if (probe.wrapper.span.empty()) probe.wrapper = {};
  probe.insertion = probe.wrapper;

  bool isPointer = false;
  const Expr *target = addressable(lvalue, isPointer);
  const Expr *comma = takesComma(place.operand) ? place.operand
                      : cxx && !isPointer       ? target
                                                : nullptr;
  bool named = probe.site.declared.first;
  // The library's subscripts are repeatable, but cheaper to compile when passed through.
  bool callsLibrary = place.source && isa<CallExpr>(place.source) && !at.probesBefore;
  if (!comma || spelling.span(comma).empty() || !(named || (isRepeatable(lvalue) && !callsLibrary)))
    return;
  if (!named && spelling.span(target).empty()) return;
  probe.insertion = {Insertion::Value, spelling.span(comma), {}};
  if (named) return;
  std::string text = isImplicitThis(target) ? "this" : "(" + spelling.text(target) + ")";
  bool overloadable = cxx && target->getType()->isRecordType();
  probe.address = isPointer ? text : (overloadable ? "__builtin_addressof" : "&") + text;
  probe.addressIsElement = target == lvalue->IgnoreParens();
  if (fullExpression && !at.probesBefore)
    probe.steadySince = steadySince(target, spelling.offset(fullExpression->getEndLoc()));
}

void Walker::addAccess(const Expr *lvalue, unsigned verbs, unsigned parts) {
  if (const auto *choice = dyn_cast<ConditionalOperator>(lvalue->IgnoreParens())) {
    // In C++ the arms are lvalues, and the one that is chosen is read outside its branch.
    for (const Expr *arm : {choice->getTrueExpr(), choice->getFalseExpr()}) {
      SaveAndRestore block(at.block, spelling.offset(arm->getBeginLoc()));
      SaveAndRestore known(recent, {});
      addAccess(arm, verbs, parts);
    }
    return;
  }
  std::optional<Place> found = lvalue->isGLValue() ? Place::of(lvalue) : std::nullopt;
  if (!found || (found->source && pointsToPlainVariable(found->source))) return;
  cache.seen.insert(lvalue->IgnoreParenImpCasts());
  Probe probe = describeAccess(*found, lvalue, verbs);
  probe.site.bytes /= parts;
  if (!probe.site.bytes || (found->declared && !probe.site.declared.first)) return;
  if (!effects.handles.covers(*found, function)) findInsertion(probe, *found, lvalue);
  probe.addressIsElement &= parts == 1;
  Span span = spelling.span(lvalue);
  if (span.empty()) span.begin = span.end = spelling.offset(lvalue->getBeginLoc());
  if (plan.clonePlan && loops.empty()) straightAccesses[{span, 0}] = lvalue;
  addProbe({span, 0}, probe, found->source);
}

// An array that a library call reads or writes, or that some other code is handed.
void Walker::addOperand(const Expr *call, int part, const Transfer &transfer, std::string callee) {
  const Expr *operand = transfer.operand;
  if (spelling.span(operand).empty()) operand = bare(operand);
  QualType type = bare(operand)->getType();
  if (pointsToPlainVariable(operand) || isa<StringLiteral, PredefinedExpr>(bare(operand))) return;
  Probe probe;
  probe.site.verbs = transfer.verbs;
  probe.site.bytes = transfer.bytes;
  probe.site.name = nameOf(bare(operand));
  probe.site.field = std::move(callee);
  probe.site.element = spelling.elementType(elementOf(type));
  probe.amount = transfer.amount;
  if (!probe.amount.empty() || transfer.afterCall) probe.site.pattern = PATTERN_SEQUENTIAL;
  Span span = spelling.span(call), written = spelling.span(operand);
  bool container = isContiguousContainer(operand->getType());
  bool takesProbe =
      !span.empty() && (!isa<CXXConstructExpr>(call) || isa<CXXTemporaryObjectExpr>(call));
  if (isRepeatable(operand) && !written.empty() && takesProbe) {
    std::string text = "(" + spelling.text(operand) + ")";
    // An empty vector may have room already, which the call then fills.
    bool mayBeEmpty =
        libraryClass(operand->getType()) == "vector" && transfer.verbs == VERB_HANDS_OVER;
    probe.address = mayBeEmpty                                 ? text + ".data()"
                    : container                                ? "__parlance_first" + text
                    : isContiguousIterator(operand->getType()) ? text + ".base()"
                                                               : text;
    probe.addressIsElement = transfer.bytes && transfer.bytes == probe.site.element.size;

    if (!transfer.afterCall)
      probe.insertion = {Insertion::Value, span, {}};
    else if (unused.contains(call) || call->getType()->isVoidType())
      probe.insertion = {Insertion::After, span, {}};
  } else if (operand->isPRValue() && operand->getType()->isPointerType() && type->isPointerType() &&
             !written.empty()) {
    probe.insertion = {Insertion::Pointer, written, {}};
  }
  if (probe.insertion.kind == Insertion::None && transfer.verbs == VERB_HANDS_OVER) return;
  if (probe.insertion.kind == Insertion::None && transfer.afterCall)
    return addOperand(call, part, {operand, VERB_HANDS_OVER, 0, ""}, "emplace_back");
  cache.seen.insert(transfer.operand);
  addProbe({span, part + 1}, probe, transfer.afterCall ? nullptr : sourceOf(operand));
}

void Walker::addAssignment(const BinaryOperator *assignment) {
  addAccess(assignment->getLHS(),
            assignment->isCompoundAssignmentOp() ? readsAndWrites : +VERB_WRITES);
  // Only C++17 has the right side evaluated first.
  auto write = plan.probes.find({spelling.span(assignment->getLHS()), 0});
  if (write != plan.probes.end() && write->second.insertion.kind != Insertion::None &&
      unused.contains(assignment) && !at.probesBefore && cxxStandard(spelling.expansion) < 201703 &&
      mayBeCutOff(assignment->getRHS()) && !spelling.span(assignment).empty())
    plan.earlyCounts.insert(spelling.span(assignment));
  // A library finds a pointer that is stored in its record or its variable.
  const NamedDecl *holder = libraryPlace(assignment->getLHS());
  const Expr *value = assignment->getRHS();
  if (holder && assignment->getOpcode() == BO_Assign && value->getType()->isPointerType() &&
      leadsToElements(bare(value)->getType()))
    addOperand(assignment, 0, {value, VERB_HANDS_OVER, 0, ""}, shortName(holder));
}

// `for (double x : v)` reads an element in every iteration, with no text to show for it.
void Walker::addRangeReads(const CXXForRangeStmt *loop) {
  const VarDecl *variable = loop->getLoopVariable();
  const Expr *element = variable->getInit() ? variable->getInit()->IgnoreImplicit() : nullptr;
  if (const auto *copy = dyn_cast_or_null<CXXConstructExpr>(element))
    element = copy->getConstructor()->isTrivial() ? copy->getArg(0)->IgnoreImplicit() : nullptr;
  if (!element || variable->getType()->isReferenceType() || !element->isLValue() ||
      element->getType()->isArrayType())
    return;
  std::optional<Place> place = Place::of(element);
  if (!place) return;
  cache.seen.insert(element);
  // The library does most of the work in these, so they are known to be partly counted.
  if (isLooseContainer(loop->getRangeInit()->getType())) return;
  Probe probe;
  probe.site.verbs = VERB_READS;
  probe.site.name = nameOf(bare(loop->getRangeInit()));
  probe.site.element = spelling.elementType(element->getType());
  probe.site.bytes = probe.site.element.size;
  QualType iterator = cast<VarDecl>(loop->getBeginStmt()->getSingleDecl())->getType();
  if (iterator->isPointerType() || isContiguousIterator(iterator)) {
    probe.site.pattern = PATTERN_SEQUENTIAL;
    probe.site.stride = int64_t(probe.site.bytes);
  }
  Span declaration{spelling.offset(variable->getBeginLoc()), spelling.offset(loop->getColonLoc())};
  Span body = spelling.statement(loop->getBody());
  if (declaration.begin && !body.empty()) probe.insertion = {Insertion::Range, declaration, body};
  probe.address = "__builtin_addressof(" + probe.insertion.elementName() + ")";
  probe.addressIsElement = true;
  addProbe({declaration, 1}, probe, place->source);
}

} // namespace parlance
