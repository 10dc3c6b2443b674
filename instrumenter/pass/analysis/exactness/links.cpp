// Judges, by types, whether other code could get from what it is given to arrays that it is not.
//
// A pointer that is given to a library, or stored in one of its records, has a probe that says
// which array it leads to. So only what the program's own types hold is in doubt.
#include "instrumenter/pass/analysis/exactness/links.h"

#include "instrumenter/pass/analysis/arrays/declared.h"
#include "instrumenter/pass/analysis/arrays/place.h"
#include "instrumenter/pass/analysis/calls/allocators.h"
#include "instrumenter/pass/analysis/calls/ownership.h"

#include <clang/AST/Mangle.h>

using namespace clang;

namespace parlance {
namespace {

class LinkFinder {
public:
  LinkFinder(const NodeSet &seen, const Spelling &spelling)
      : spelling(spelling), seen(seen), symbols(spelling.context) {}

  void visitOwner(const ValueDecl *owner) {
    if (const auto *variable = dyn_cast<VarDecl>(owner)) share(variable);
    if (const auto *function = dyn_cast<FunctionDecl>(owner)) define(function);
    if (mayRun(owner))
      forEachNode(owner, [&](const Stmt *node, Parents parents) { visit(node, parents); });
  }

  void reach(const std::string &name) { links.insert({LINK_CALLS_WITH_POINTERS, "", name}); }

  std::set<Link> finish() {
    for (const Link &link : std::set<Link>(links))
      if (passesAddressesAsNumbers && link.kind == LINK_CALLS)
        links.insert({LINK_CALLS_WITH_POINTERS, link.name, link.other});
    return std::move(links);
  }

private:
  bool holdsPointers(QualType type) {
    type = spelling.context.getBaseElementType(type.getAtomicUnqualifiedType());
    if (type->isFunctionPointerType()) return leadsFurther(type);
    if (type->isPointerType() || type->isReferenceType() || type->isVoidType()) return true;
    const RecordDecl *record = type->getAsRecordDecl();
    if (!record) return false;
    auto [known, added] = records.try_emplace(record, false);
    return added ? (known->second = recordHoldsPointers(record, type)) : known->second;
  }

  bool recordHoldsPointers(const RecordDecl *record, QualType type) {
    auto holds = [&](QualType part) { return holdsPointers(part); };
    StringRef name = libraryClass(type);
    if (!isUsers(record) || isStandard(record))
      return (leadsToElements(type) && !isStdArray(type) && name != "basic_string") ||
             name.ends_with("_ptr") || name == "reference_wrapper" ||
             llvm::any_of(typeArguments(type), holds);
    record = record->getDefinition();
    const auto *object = dyn_cast_or_null<CXXRecordDecl>(record);
    if (object && object->isLambda()) return false; // Nothing but its own body sees its captures.
    return !record ||
           llvm::any_of(record->fields(),
                        [&](const FieldDecl *f) { return holds(f->getType()); }) ||
           (object && (object->isPolymorphic() ||
                       llvm::any_of(object->bases(), [&](const CXXBaseSpecifier &base) {
                         return holds(base.getType());
                       })));
  }

  // Whether there may be pointers in what a value leads to. A callback may hand some out.
  bool leadsFurther(QualType type) {
    type = type.getNonReferenceType();
    QualType target = type->isPointerType() ? type->getPointeeType() : type;
    if (const auto *callback = target->getAs<FunctionType>()) {
      const auto *prototype = dyn_cast<FunctionProtoType>(callback);
      return callback->getReturnType()->isPointerType() ||
             (prototype && llvm::any_of(prototype->param_types(), [](QualType parameter) {
                return parameter->isPointerType() && elementOf(parameter)->isPointerType();
              }));
    }
    if (leadsToElements(type)) return holdsPointers(elementOf(type));
    return type->isRecordType() && holdsPointers(type);
  }

  // A library's call has its operands judged with the accesses that have no probe.
  bool givesMore(const Invocation &call, const Expr *operand) {
    if (operand->isNullPointerConstant(spelling.context, Expr::NPC_ValueDependentIsNotNull))
      return false;
    const Expr *node = bare(operand);
    QualType type = node->getType();
    if (leadsFurther(type)) return true;
    if (call.isLibrary() || seen.contains(operand) || isa<StringLiteral, PredefinedExpr>(node))
      return false;
    if (operand->getType()->isPointerType())
      return !pointsToPlainVariable(operand) && !type->isFunctionType();
    return leadsToElements(type) || (operand->isGLValue() && mayBeInArray(node));
  }

  bool mayBeInArray(const Expr *lvalue) const {
    const VarDecl *variable = variableOf(lvalue);
    return lvalue->isGLValue() && (!variable || variable->getType()->isReferenceType() ||
                                   !arraysIn(variable, spelling).empty());
  }

  bool isElsewhere(const FunctionDecl *function) const {
    return !isStandard(function) && !function->isTrivial() && !function->isPureVirtual() &&
           (!isUsers(function) || !(function->isDefined() || function->isDefaulted()));
  }

  void call(const FunctionDecl *callee, bool withPointers) {
    links.insert({withPointers ? LINK_CALLS_WITH_POINTERS : LINK_CALLS,
                  callee->isDefined() ? "" : symbols.getName(callee), shortName(callee)});
  }

  void define(const FunctionDecl *function) {
    if (!function->isExternallyVisible()) return;
    if (isReplaceable(function)) links.insert({LINK_SHARES, "", ""});
    if (!spelling.context.DeclMustBeEmitted(function)) return;
    links.insert({LINK_DEFINES, symbols.getName(function), ""});
    if (handsOutPointers(function)) links.insert({LINK_HANDS_OUT, symbols.getName(function), ""});
  }

  // To its caller: as its result, in memory of the caller's, or by calling back.
  bool handsOutPointers(const FunctionDecl *function) {
    if (function->isMain()) return false;
    QualType result = function->getReturnType();
    return (!result->isVoidType() && holdsPointers(result)) ||
           llvm::any_of(function->parameters(), [&](const ParmVarDecl *parameter) {
             QualType type = parameter->getType();
             return type->isFunctionPointerType() ||
                    libraryClass(type.getNonReferenceType()) == "function" ||
                    (!type->isVoidPointerType() && leadsFurther(type));
           });
  }

  void share(const VarDecl *variable) {
    if (!variable->hasLocalStorage() && !variable->isStaticLocal() &&
        variable->isExternallyVisible() && isUsers(variable) && !isStandard(variable) &&
        (holdsPointers(variable->getType()) || !arraysIn(variable, spelling).empty()))
      links.insert({LINK_SHARES, symbols.getName(variable), ""});
  }

  void visitCall(const Invocation &invocation) {
    const FunctionDecl *callee = invocation.callee;
    auto gives = [&](const Expr *operand) { return givesMore(invocation, operand); };
    if (!callee) {
      // The targets of other pointers are known from where their addresses are taken.
      const auto *plain = cast<CallExpr>(invocation.whole);
      if (const NamedDecl *holder = libraryPlace(plain->getCallee()->IgnoreParenImpCasts()))
        if (llvm::any_of(invocation.arguments, gives)) reach(shortName(holder));
      return;
    }
    if (invocation.isLibrary() && invocation.name().starts_with("dl") &&
        invocation.name().ends_with("sym"))
      return reach("a function from dlsym");
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(callee);
        constructor && isUsers(constructor))
      for (const CXXMethodDecl *method : constructor->getParent()->methods())
        if ((method->isVirtual() || isa<CXXDestructorDecl>(method)) && !method->isDeleted() &&
            !method->isTemplateInstantiation() && isElsewhere(method))
          call(method, true);
    if (!isElsewhere(callee)) return;
    // The program may put pointers into what it gets back, or into the object that is made.
    QualType result = invocation.whole->getType();
    bool getsRoom =
        !isAllocator(invocation) && !result->isVoidPointerType() && leadsFurther(result);
    call(callee, getsRoom || llvm::any_of(invocation.arguments, gives) ||
                     (invocation.object && gives(invocation.object)));
  }

  void visitName(const DeclRefExpr *name, Parents parents) {
    if (const VarDecl *variable = variableOf(name)) return share(variable);
    const auto *function = dyn_cast<FunctionDecl>(name->getDecl());
    const auto *user = dyn_cast_or_null<CallExpr>(userOf(parents));
    if (!function || (user && user->getDirectCallee() == function)) return;
    if (isElsewhere(function)) return call(function, true);
    bool takesPointers = llvm::any_of(function->parameters(), [](const ParmVarDecl *parameter) {
      return parameter->getType()->isPointerType();
    });
    if (!isUsers(function) && takesPointers && !plainName(function).contains("free") &&
        !plainName(function).contains("alloc") && plainName(function) != "fclose")
      reach(shortName(function));
  }

  // A pointer that goes into a library's record or variable.
  void store(const NamedDecl *target, const Expr *value) {
    const Expr *node = bare(value);
    if (!target || !value->getType()->isPointerType() || isa<StringLiteral>(node) ||
        node->getType()->isIntegerType() || node->getType()->isNullPtrType() ||
        isa<ImplicitValueInitExpr>(node))
      return;
    bool isKnown = seen.contains(value) || pointsToPlainVariable(value) ||
                   value->getType()->isFunctionPointerType();
    if (!isKnown || leadsFurther(node->getType())) reach(shortName(target));
  }

  void visitLibraryPlace(const Expr *place, const NamedDecl *holder, Parents parents) {
    const auto *user = dyn_cast_or_null<UnaryOperator>(userOf(parents));
    QualType type = place->getType();
    bool isAddressed = user && user->getOpcode() == UO_AddrOf && type->isPointerType();
    bool isRoom = (type->isArrayType() || type->isPointerType()) && !type->isVoidPointerType() &&
                  !type->isFunctionPointerType() && holdsPointers(elementOf(type));
    if (isAddressed || isRoom) reach(shortName(holder));
  }

  void visitCast(const CastExpr *cast, Parents parents) {
    const auto *arithmetic = dyn_cast_or_null<BinaryOperator>(userOf(parents));
    passesAddressesAsNumbers |=
        cast->getCastKind() == CK_PointerToIntegral &&
        !(arithmetic && (arithmetic->isComparisonOp() || arithmetic->getOpcode() == BO_Rem));
    QualType from = cast->getSubExpr()->getType(), to = cast->getType();
    if (!from->isPointerType() || !to->isPointerType()) return;
    std::optional<Invocation> source = Invocation::of(bare(cast));
    std::optional<Invocation> user =
        userOf(parents) ? Invocation::of(userOf(parents)) : std::nullopt;
    if ((source && isAllocator(*source)) || (user && user->callee && isStandard(user->callee)))
      return;
    // What comes out of `void *` has the type that went in, or is bytes.
    if (!from->isVoidPointerType() || elementOf(to)->isCharType())
      alias(elementOf(to), elementOf(from));
  }

  void visitMember(const MemberExpr *member, Parents parents) {
    const auto *user = dyn_cast_or_null<UnaryOperator>(userOf(parents));
    bool isLent =
        user ? user->getOpcode() == UO_AddrOf
             : isa_and_nonnull<CallExpr, CXXConstructExpr, DeclStmt, ReturnStmt>(userOf(parents));
    const auto *load = parents.empty() ? nullptr : dyn_cast<CastExpr>(parents.back());
    if (load && load->getCastKind() == CK_LValueToRValue) return;
    isLent |=
        member->getType()->isArrayType() && !isa_and_nonnull<ArraySubscriptExpr>(userOf(parents));
    if (std::optional<Place> place = isLent ? Place::of(member) : std::nullopt)
      alias(member->getType(), place->elementType);
  }

  void alias(QualType pointee, QualType element) {
    Link link{LINK_POINTS_INTO, spelling.typeName(pointee), spelling.typeName(element)};
    if (link.name != link.other) links.insert(link);
  }

  static const Stmt *userOf(Parents parents) {
    while (!parents.empty() && isa<ParenExpr, ImplicitCastExpr>(parents.back()))
      parents = parents.drop_back();
    return parents.empty() ? nullptr : parents.back();
  }

  void visit(const Stmt *node, Parents parents) {
    if (std::optional<Invocation> invocation = Invocation::of(node)) visitCall(*invocation);
    if (const auto *name = dyn_cast<DeclRefExpr>(node)) visitName(name, parents);
    if (const auto *cast = dyn_cast<CastExpr>(node)) visitCast(cast, parents);
    if (const auto *member = dyn_cast<MemberExpr>(node)) visitMember(member, parents);
    if (const auto *place = dyn_cast<Expr>(node); isa<MemberExpr, DeclRefExpr>(node))
      if (const NamedDecl *holder = libraryPlace(place)) visitLibraryPlace(place, holder, parents);
    if (const auto *binary = dyn_cast<BinaryOperator>(node);
        binary && binary->getOpcode() == BO_Assign)
      store(libraryPlace(binary->getLHS()), binary->getRHS());
    const auto *list = dyn_cast<InitListExpr>(node);
    const RecordDecl *record = list ? list->getType()->getAsRecordDecl() : nullptr;
    if (record && !isUsers(record) && !isStandard(record))
      for (const Expr *value : list->inits()) store(record, value);
  }

  const Spelling &spelling;
  const NodeSet &seen;
  ASTNameGenerator symbols;
  std::set<Link> links;
  std::map<const RecordDecl *, bool> records;
  bool passesAddressesAsNumbers = false;
};

} // namespace

std::set<Link> findLinks(llvm::ArrayRef<const ValueDecl *> owners,
                         llvm::ArrayRef<const FunctionDecl *> leftAlone, const NodeSet &seen,
                         const Spelling &spelling) {
  LinkFinder finder(seen, spelling);
  for (const ValueDecl *owner : owners) finder.visitOwner(owner);
  for (const FunctionDecl *function : leftAlone)
    if (mayRun(function)) finder.reach(shortName(function));
  return finder.finish();
}

} // namespace parlance
