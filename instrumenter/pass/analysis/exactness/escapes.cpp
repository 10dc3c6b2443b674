// Follows each use of a variable, and each call's result, outwards until it is used up or copied.
#include "instrumenter/pass/analysis/exactness/escapes.h"

#include "instrumenter/pass/analysis/arrays/declared.h"
#include "instrumenter/pass/analysis/calls/ownership.h"

#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>

using namespace clang;
using llvm::is_contained;

namespace parlance {
namespace {

bool holdsAddress(QualType type) {
  return type->isPointerType() || isContiguousIterator(type) ||
         (isContiguousContainer(type) && !isStdArray(type));
}

// Other than from the call that allocated it, so that no call's flags tell where it goes.
bool comesBack(const VarDecl *variable, unsigned flags) {
  return flags & ADDRESS_RETURNED && (isa<ParmVarDecl>(variable) || !variable->hasLocalStorage());
}

// The program's records that a type is or has as members, if they hold arrays.
bool findHolders(QualType type, std::vector<QualType> &holders) {
  if (isArray(type)) return true;
  const RecordDecl *record = type->getAsRecordDecl();
  bool holds = false;
  if (record && isUsers(record) && record->getDefinition())
    for (const FieldDecl *field : record->getDefinition()->fields())
      holds |= findHolders(field->getType(), holders);
  if (holds) holders.push_back(type);
  return holds;
}

} // namespace

EscapeAnalysis::EscapeAnalysis(llvm::ArrayRef<const ValueDecl *> owners, bool isWholeUnit)
    : probed(owners.begin(), owners.end()) {
  for (const ValueDecl *owner : owners)
    forEachNode(owner, [&](const Stmt *node, Parents parents) {
      const auto *expression = dyn_cast<Expr>(node);
      if (!expression) return;
      if (const VarDecl *variable = variableOf(expression)) {
        QualType type = expression->getType();
        if (type->isArithmeticType() && !variable->getType()->isReferenceType()) return;
        follow(expression, holdsAddress(type) ? Holder : Element, parents, ofVariables[variable]);
      } else if (isa<CallExpr, CXXConstructExpr, CXXNewExpr>(node) && expression->isPRValue() &&
                 holdsAddress(expression->getType())) {
        follow(expression, expression->getType()->isPointerType() ? Pointer : Holder, parents,
               ofCalls[expression]);
      }
    });
  std::vector<const VarDecl *> targets;
  for (const auto &[variable, uses] : ofVariables) llvm::append_range(targets, uses.copies);
  for (const auto &[call, uses] : ofCalls) llvm::append_range(targets, uses.copies);
  for (const VarDecl *target : targets) ofVariables[target];
  for (auto &[variable, uses] : ofVariables) {
    bool isNamedElsewhere = !variable->hasLocalStorage() && !variable->isStaticLocal() &&
                            (variable->isExternallyVisible() || !isWholeUnit);
    if (isNamedElsewhere || comesBack(variable, uses.flags) || isa<DecompositionDecl>(variable) ||
        variable->hasAttr<CleanupAttr>())
      uses.flags |= ADDRESS_ESCAPES;
    if (!uses.copies.empty()) uses.flags |= ADDRESS_LENT;
  }
  spread();
}

// What happens to a copy happens to the original.
void EscapeAnalysis::spread() {
  llvm::DenseMap<const VarDecl *, std::vector<const VarDecl *>> originals;
  for (const auto &[variable, uses] : ofVariables)
    for (const VarDecl *copy : uses.copies) originals[copy].push_back(variable);
  for (auto pending = llvm::to_vector(llvm::make_first_range(ofVariables)); !pending.empty();) {
    const VarDecl *copy = pending.pop_back_val();
    for (const VarDecl *original : originals[copy]) {
      unsigned &flags = ofVariables[original].flags, added = ofVariables[copy].flags & ~flags;
      if (comesBack(original, added)) added |= ADDRESS_ESCAPES;
      flags |= added;
      if (added) pending.push_back(original);
    }
  }
}

void EscapeAnalysis::follow(const Expr *node, State state, Parents parents, Uses &uses) {
  for (; !parents.empty() && isa<Expr>(parents.back()); parents = parents.drop_back()) {
    state = step(node, state, cast<Expr>(parents.back()), uses);
    if (state == Done) return;
    node = cast<Expr>(parents.back());
  }
  const Stmt *statement = parents.empty() ? nullptr : parents.back();
  const auto *block = parents.size() > 1 ? dyn_cast<StmtExpr>(parents.end()[-2]) : nullptr;
  for (const VarDecl *variable : variablesDeclaredBy(statement))
    if (variable->getInit() == node) return uses.copies.push_back(variable);
  if (isa_and_nonnull<ReturnStmt>(statement))
    uses.flags |= ADDRESS_RETURNED | ADDRESS_LENT;
  else if (!statement || isa<AsmStmt, CoreturnStmt>(statement) ||
           (block && block->getSubStmt()->body_back() == node))
    uses.flags |= ADDRESS_ESCAPES;
}

EscapeAnalysis::State EscapeAnalysis::step(const Expr *node, State state, const Expr *parent,
                                           Uses &uses) {
  if (isa<ParenExpr, FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr>(parent))
    return state;
  if (isa<CXXDeleteExpr, ArraySectionExpr>(parent)) return Done;
  if (isa<ArraySubscriptExpr>(parent)) return Element;
  if (const auto *binary = dyn_cast<BinaryOperator>(parent))
    return stepOperator(node, state, binary, uses);
  if (std::optional<Invocation> call = Invocation::of(parent))
    return stepCall(node, state, *call, uses);
  if (const auto *choice = dyn_cast<ConditionalOperator>(parent))
    return choice->getCond() == node ? Done : state;
  if (const auto *member = dyn_cast<MemberExpr>(parent))
    return isa<FieldDecl>(member->getMemberDecl()) && state != Holder ? Element : state;
  if (const auto *cast = dyn_cast<CastExpr>(parent)) {
    CastKind kind = cast->getCastKind();
    if (kind == CK_LValueToRValue) return state == Holder ? Pointer : Done;
    if (kind == CK_ArrayToPointerDecay) return Pointer;
    if (kind == CK_ToVoid || kind == CK_PointerToBoolean) return Done;
    if (kind == CK_NoOp || kind == CK_ConstructorConversion ||
        (state == Pointer && cast->getType()->isPointerType()))
      return state;
  }
  if (const auto *unary = dyn_cast<UnaryOperator>(parent)) {
    if (unary->getOpcode() == UO_Deref) return Element;
    if (unary->getOpcode() == UO_AddrOf && state == Element) return Pointer;
    if (unary->isIncrementDecrementOp() && state == Holder)
      return unary->isGLValue() ? Holder : Pointer;
    if (unary->isIncrementDecrementOp() && !unary->isGLValue()) return Done;
    if (unary->getOpcode() == UO_LNot) return Done;
    if (unary->getOpcode() != UO_AddrOf) return state;
  }
  uses.flags |= ADDRESS_ESCAPES;
  return Done;
}

EscapeAnalysis::State EscapeAnalysis::stepOperator(const Expr *node, State state,
                                                   const BinaryOperator *parent, Uses &uses) {
  bool isLeft = parent->getLHS() == node;
  if (parent->isCommaOp()) return isLeft ? Done : state;
  if (parent->isPtrMemOp()) return Element;
  if (!parent->isAssignmentOp()) return parent->getType()->isPointerType() ? Pointer : Done;
  if (isLeft) return parent->isGLValue() ? state : state == Holder ? Pointer : Done;
  const VarDecl *target = variableOf(parent->getLHS()->IgnoreParens());
  if (target && !target->getType()->isReferenceType())
    uses.copies.push_back(target);
  else
    uses.flags |= ADDRESS_ESCAPES;
  return Done;
}

EscapeAnalysis::State EscapeAnalysis::stepCall(const Expr *node, State state,
                                               const Invocation &call, Uses &uses) {
  const auto *constructor = dyn_cast_or_null<CXXConstructorDecl>(call.callee);
  const FunctionDecl *definition = call.callee ? call.callee->getDefinition() : nullptr;
  size_t index = llvm::find(call.arguments, node) - call.arguments.begin();
  bool isArgument = index < call.arguments.size();
  if (state == Element && call.callee && call.callee->isTrivial())
    return isArgument || constructor ? Done : Element;
  if (call.callee && isStandard(call.callee)) {
    if (yieldsElement(call) && !isArgument) return Element;
    if (pointsInto(call)) return call.whole->getType()->isPointerType() ? Pointer : Holder;
    if (constructor && constructor->isCopyOrMoveConstructor()) return state;
    if (onlyLooks(call) || isMathematics(call.callee) || worksOnIterators(call) ||
        (!isArgument &&
         is_contained({"resize", "reserve", "clear", "push_back", "pop_back"}, call.name())))
      return call.whole->getType()->isPointerType() || call.whole->isGLValue() ? state : Done;
    // The C library keeps no pointer but these, and some of its functions return their argument.
    if (call.callee->isExternC() && !call.name().ends_with("_create") &&
        !call.name().ends_with("context"))
      return call.whole->getType()->isPointerType() && call.name() != "realloc" ? Pointer : Done;
  } else if (probed.contains(definition) && isArgument && index < definition->getNumParams() &&
             !call.isVirtual() && !isReplaceable(definition)) {
    uses.copies.push_back(definition->getParamDecl(index));
    return Done;
  }
  uses.flags |= ADDRESS_ESCAPES;
  return Done;
}

void EscapeAnalysis::flagArrays(const Spelling &spelling, Exactness &unit) const {
  for (const auto &[variable, uses] : ofVariables) {
    if (!uses.flags) continue;
    std::vector<QualType> holders;
    findHolders(variable->getType(), holders);
    for (const Declared &array : arraysIn(variable, spelling)) {
      unit.arrayFlags[array.key()] |= uses.flags & ADDRESS_RETURNED ? +ADDRESS_ESCAPES : uses.flags;
      for (QualType holder : holders)
        unit.links.insert({LINK_HOLDS, spelling.typeName(holder), array.name});
    }
  }
}

unsigned EscapeAnalysis::ofResult(const Expr *call) const {
  auto known = ofCalls.find(call);
  if (known == ofCalls.end()) return ADDRESS_ESCAPES;
  unsigned flags = known->second.flags;
  for (const VarDecl *copy : known->second.copies)
    flags |= ofVariables.find(copy)->second.flags | (isa<ParmVarDecl>(copy) ? +ADDRESS_LENT : 0);
  return flags;
}

} // namespace parlance
