// Judges loads, stores, and the operands of libraries' calls, against what the planner saw.
#include "instrumenter/pass/analysis/exactness/unprobed.h"

#include "instrumenter/pass/analysis/arrays/declared.h"
#include "instrumenter/pass/analysis/arrays/place.h"
#include "instrumenter/pass/analysis/calls/allocators.h"
#include "instrumenter/pass/analysis/calls/operands.h"
#include "instrumenter/pass/analysis/calls/ownership.h"

#include <clang/AST/StmtOpenMP.h>

using namespace clang;

namespace parlance {
namespace {

// Such as `strsep` and `iconv`, which are given the address of a cursor.
bool movesAlongText(const Invocation &call, QualType operand) {
  return operand->isPointerType() && elementOf(operand)->isPointerType() &&
         llvm::is_contained(
             {"strsep", "iconv", "mbsrtowcs", "wcsrtombs", "getsubopt", "getline", "getdelim"},
             call.name());
}

class UnprobedFinder {
public:
  UnprobedFinder(const NodeSet &seen, const Spelling &spelling, Exactness &unit)
      : spelling(spelling), seen(seen), unit(unit) {}

  void visit(const Stmt *node, Parents parents) {
    if (unsigned offset = spelling.offset(node->getBeginLoc())) at = offset;
    const auto *creation = dyn_cast<CXXNewExpr>(node);
    if (const Expr *lvalue = accessBy(node).lvalue)
      access(lvalue, dyn_cast<ImplicitCastExpr>(node));
    if (const auto *bits = dyn_cast<BuiltinBitCastExpr>(node)) access(bits->getSubExpr());
    if (const auto *atomic = dyn_cast<AtomicExpr>(node))
      for (const Stmt *operand : atomic->children()) behind(cast<Expr>(operand));
    if (creation && creation->getNumPlacementArgs() && creation->hasInitializer())
      behind(creation->getPlacementArg(0));
    if (const auto *assembly = dyn_cast<AsmStmt>(node))
      for (const Stmt *operand : assembly->children()) {
        access(cast<Expr>(operand));
        behind(cast<Expr>(operand));
      }
    for (const VarDecl *variable : variablesDeclaredBy(node)) visitDeclaration(variable);
    if (std::optional<Invocation> call = Invocation::of(node); call && call->callee)
      visitCall(*call);
    if (const auto *directive = dyn_cast<OMPExecutableDirective>(node)) visitClauses(directive);
    if (const auto *cast = dyn_cast<CastExpr>(node)) visitCast(cast, parents);
  }

  // OpenMP copies and combines these objects with no text to show for it.
  void visitClauses(const OMPExecutableDirective *directive) {
    for (const OMPClause *clause : directive->clauses())
      if (isa<OMPFirstprivateClause, OMPLastprivateClause, OMPCopyinClause, OMPCopyprivateClause,
              OMPReductionClause>(clause))
        for (const Stmt *item : clause->children()) inside(cast<Expr>(item)->getType());
  }

  // A record that loses its type may be filled or copied as bytes.
  void visitCast(const CastExpr *cast, Parents parents) {
    QualType from = cast->getSubExpr()->getType(), to = cast->getType();
    std::optional<Invocation> user =
        parents.empty() ? std::nullopt : Invocation::of(parents.back());
    if (from->isPointerType() && to->isPointerType() && !elementOf(to)->isRecordType() &&
        !(user && user->callee && isStandard(user->callee)))
      noteWholeRecord(elementOf(from));
  }

  // Only a list or a literal has a probe for what it writes.
  void visitDeclaration(const VarDecl *variable) {
    const Expr *initializer = variable->getInit();
    if (!initializer || seen.contains(initializer) || variable->isConstexpr() ||
        (variable->hasGlobalStorage() && variable->hasConstantInitialization()))
      return;
    const auto *construction = dyn_cast<CXXConstructExpr>(initializer->IgnoreImplicit());
    const CXXConstructorDecl *constructor = construction ? construction->getConstructor() : nullptr;
    // The runtime learns of a local array once its constructor has run.
    if (!constructor || !constructor->isDefaultConstructor() ||
        constructionWrites(variable->getType(), spelling.context) ||
        (variable->isLocalVarDecl() && isUsers(constructor) && !constructor->hasTrivialBody() &&
         constructor->isUserProvided()))
      markArrays(variable);
  }

private:
  void markType(QualType type) { unit.uncounted.try_emplace(spelling.typeName(type), at); }

  // All of them, or those in a `part` such as `mesh.edges`.
  void markArrays(const VarDecl *variable, StringRef part = "") {
    for (const Declared &array : arraysIn(variable, spelling))
      if (StringRef(array.name).starts_with(part))
        unit.arrayFlags[array.key()] |= ARRAY_PARTLY_COUNTED;
  }

  void noteWholeRecord(QualType type) {
    if (type->isRecordType()) unit.links.insert({LINK_TOUCHES_WHOLE, spelling.typeName(type), ""});
  }

  // The compiler works out a `load` of a constant.
  void access(const Expr *lvalue, const Expr *load = nullptr) {
    const Expr *node = lvalue->IgnoreParenImpCasts();
    if (!lvalue->isGLValue() || !node->isGLValue()) return;
    std::optional<Place> place = Place::of(node);
    if (place && place->source) noteWholeRecord(node->getType());
    if (seen.contains(node)) return;
    if (place) {
      if (load && !load->isValueDependent() && load->isEvaluatable(spelling.context)) return;
      if (place->declared)
        markArrays(variableOf(place->declared));
      else if (!pointsToPlainVariable(place->source))
        markType(place->elementType);
      return;
    }
    // A record that is copied whole takes its arrays with it.
    const Expr *whole = node;
    while (const auto *member = dyn_cast<MemberExpr>(whole))
      whole = member->getBase()->IgnoreParens();
    if (const VarDecl *variable = variableOf(whole)) {
      std::optional<Path> path = Path::of(node);
      if (!node->getType()->isScalarType()) markArrays(variable, path ? path->name() : "");
      return;
    }
    for (const Expr *source : sourcesOf(node)) access(source, load);
  }

  // The lvalues that this one may be, or be a part of.
  static std::vector<const Expr *> sourcesOf(const Expr *node) {
    if (const auto *choice = dyn_cast<AbstractConditionalOperator>(node))
      return {choice->getTrueExpr(), choice->getFalseExpr()};
    if (const auto *member = dyn_cast<MemberExpr>(node)) return {member->getBase()};
    if (const auto *conversion = dyn_cast<CastExpr>(node)) return {conversion->getSubExpr()};
    if (const auto *opaque = dyn_cast<OpaqueValueExpr>(node); opaque && opaque->getSourceExpr())
      return {opaque->getSourceExpr()};
    if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(node))
      return {subscript->getBase()->IgnoreParenImpCasts()};
    if (const auto *name = dyn_cast<DeclRefExpr>(node))
      if (const auto *binding = dyn_cast<BindingDecl>(name->getDecl()))
        if (binding->getDecomposedDecl()->getType()->isReferenceType())
          return {cast<VarDecl>(binding->getDecomposedDecl())->getInit()};
    if (const auto *binary = dyn_cast<BinaryOperator>(node); binary && !binary->isAssignmentOp())
      return {binary->isCommaOp() ? binary->getRHS() : binary->getLHS()};
    std::optional<Invocation> call = Invocation::of(node);
    if (call && llvm::is_contained({"move", "forward", "as_const", "get"}, call->name()))
      return call->arguments;
    return {};
  }

  // The elements to which an operand leads.
  void behind(const Expr *operand) {
    const Expr *node = bare(operand);
    QualType type = node->getType();
    if (seen.contains(operand) || !leadsToElements(type) || pointsToPlainVariable(operand) ||
        isa<StringLiteral, PredefinedExpr>(node))
      return;
    if (const Expr *object = addressedBy(node)) return access(object);
    if (isArray(type)) return access(node);
    // A temporary container is nobody else's, and is judged where it is allocated.
    if (type->isPointerType() || isContiguousIterator(type) || libraryClass(type) == "span" ||
        (node->isLValue() && libraryClass(type) != "basic_string"))
      markType(elementOf(type));
  }

  // The elements of the vectors that an object holds, which are copied and compared with it.
  void inside(QualType type) {
    const auto *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!record || !record->hasDefinition() || !opened.insert(record).second) return;
    StringRef name = libraryClass(type);
    if (name == "vector" || name == "valarray") markType(elementOf(type));
    if (isUsers(record)) {
      for (const FieldDecl *field : record->fields()) inside(field->getType());
      for (const CXXBaseSpecifier &base : record->bases()) inside(base.getType());
    } else if (!name.ends_with("_ptr") && name != "span") {
      for (QualType argument : typeArguments(type)) inside(argument);
    }
  }

  void visitCall(const Invocation &call) {
    // A `va_list` may take them to the library.
    if (!call.isLibrary() && call.callee->isVariadic())
      for (const Expr *operand : llvm::drop_begin(call.arguments, call.callee->getNumParams()))
        if (operand->getType()->isPointerType() && elementOf(operand->getType())->isCharType())
          behind(operand);
    if (!call.isLibrary() && !call.callee->isDefaulted() &&
        (!isStandard(call.callee) || call.callee->isDefined()))
      return;
    for (TouchedOperand operand : touchedOperands(call)) access(operand.lvalue);
    if (!call.object && llvm::is_contained({"swap", "min", "max"}, call.name()))
      for (const Expr *operand : call.arguments) visitCompared(call, operand);
    if (call.callee->isTrivial() || leavesElementsAlone(call)) return;
    if (call.object) visitOperand(call, call.object);
    for (auto [index, operand] : llvm::enumerate(call.arguments)) {
      QualType type = operand->IgnoreImpCasts()->getType();
      if (isTransferBuffer(call, index) || (type->isPointerType() && keepsPointers(call))) continue;
      visitOperand(call, operand);
      if (movesAlongText(call, type)) markType(elementOf(elementOf(type)));
      if (call.callee->isExternC() || isa<CXXDefaultArgExpr>(operand)) continue;
      if (leadsToElements(type))
        inside(elementOf(type));
      else if (operand->IgnoreImplicit()->isLValue())
        inside(type);
    }
  }

  // These leave alone what a pointer leads to, but not an array or an object that they are given.
  void visitCompared(const Invocation &call, const Expr *operand) {
    QualType type = operand->getType();
    if (type->isArrayType() || type->isRecordType()) access(operand);
    if (call.name() != "swap") inside(type);
  }

  void visitOperand(const Invocation &call, const Expr *operand) {
    if (!seen.contains(call.whole)) behind(operand);
    const Expr *node = bare(operand);
    const Expr *object = addressedBy(node);
    if (object && !Place::of(object) && object->getType()->isRecordType())
      access(object);
    else if (node->getType()->isPointerType())
      noteWholeRecord(elementOf(node->getType()));
    // An element with a string in it, say, is not copied or changed in one piece.
    std::optional<Place> place = operand->isGLValue() ? Place::of(node) : std::nullopt;
    // A short string lies in its own object.
    if (place && (call.callee->isDefaulted() || !place->field.empty() ||
                  (place->indexed && (!node->getType().isDestructedType() ||
                                      libraryClass(node->getType()) == "basic_string"))))
      access(node);
  }

  const Spelling &spelling;
  const NodeSet &seen;
  Exactness &unit;
  llvm::DenseSet<const CXXRecordDecl *> opened;
  unsigned at = 0; // of the latest node in the user's text
};

} // namespace

void findUnprobed(const ValueDecl *owner, const NodeSet &seen, const Spelling &spelling,
                  Exactness &unit) {
  UnprobedFinder finder(seen, spelling, unit);
  if (const auto *variable = dyn_cast<VarDecl>(owner)) finder.visitDeclaration(variable);
  forEachNode(owner, [&](const Stmt *node, Parents parents) { finder.visit(node, parents); });
}

} // namespace parlance
