// Knows the allocators by their names, and the containers by what they are filled with.
#include "instrumenter/pass/analysis/calls/allocators.h"

#include "format/table.h"
#include "instrumenter/pass/analysis/calls/ownership.h"
#include "instrumenter/pass/source/spelling.h"

using namespace clang;
using llvm::is_contained;

namespace parlance {
namespace {

enum class Allocation { None, Untouched, Touched };

bool isZero(const Expr *value, const ASTContext &context);

// Nothing, a size, or a size and a zero.
bool asksForZeroes(const Invocation &call, QualType container, const ASTContext &context) {
  std::vector<const Expr *> arguments = call.writtenArguments();
  if (arguments.size() == 2 && libraryClass(container) == "valarray" && !call.object)
    std::swap(arguments[0], arguments[1]);
  if (arguments.empty() || !arguments[0]->getType()->isIntegerType()) return arguments.empty();
  if (arguments.size() > 1) return isZero(arguments[1], context);
  // Nobody but the library looks into a string or a vector that is an element.
  QualType element = elementOf(container);
  return !constructionWrites(element, context) &&
         (libraryClass(element).empty() || !element.isDestructedType());
}

bool isZero(const Expr *value, const ASTContext &context) {
  if (const auto *member = dyn_cast<CXXDefaultInitExpr>(value)) value = member->getExpr();
  value = bare(value);
  if (const auto *list = dyn_cast<InitListExpr>(value))
    return llvm::all_of(list->inits(), [&](const Expr *part) { return isZero(part, context); });
  if (std::optional<Invocation> call = Invocation::of(value);
      call && isa<CXXConstructExpr>(value)) {
    if (isVector(value->getType())) return asksForZeroes(*call, value->getType(), context);
    return call->writtenArguments().empty() && !constructionWrites(value->getType(), context);
  }
  bool isSet = true;
  return isa<ImplicitValueInitExpr>(value) ||
         (!value->isValueDependent() && value->getType()->isScalarType() &&
          value->EvaluateAsBooleanCondition(isSet, context) && !isSet);
}

Allocation classifyNew(const CXXNewExpr *creation, const ASTContext &context) {
  if (creation->getOperatorNew() && creation->getOperatorNew()->isReservedGlobalPlacementOperator())
    return Allocation::None;
  const Expr *initializer = creation->getInitializer();
  return !initializer || isZero(initializer, context) ? Allocation::Untouched : Allocation::Touched;
}

Allocation classify(const Expr *node, const NodeSet &counted, const ASTContext &context) {
  if (const auto *creation = dyn_cast<CXXNewExpr>(node)) return classifyNew(creation, context);
  std::optional<Invocation> call = Invocation::of(node);
  if (!call || !call->callee) return Allocation::None;
  if (isAllocator(*call)) return Allocation::Untouched;
  if (!call->isLibrary() || isInertLibraryCall(*call) || movesContainer(*call))
    return Allocation::None;
  QualType type = call->object ? objectType(*call) : node->getType();
  StringRef name = call->name();
  if (libraryClass(type).ends_with("_ptr") && !name.starts_with("make_")) return Allocation::None;
  bool isUntouched = false;
  std::vector<QualType> made = typeArguments(type);
  if ((name.starts_with("make_unique") || name.starts_with("make_shared")) && !made.empty())
    isUntouched = isVector(made[0]) ? asksForZeroes(*call, made[0], context)
                                    : made[0]->isArrayType() && call->arguments.size() == 1 &&
                                          !constructionWrites(made[0], context);
  else if (isVector(type))
    isUntouched =
        counted.contains(node) || is_contained({"reserve", "shrink_to_fit"}, name) ||
        ((isa<CXXConstructExpr>(node) || name == "resize") && asksForZeroes(*call, type, context));
  else if (counted.contains(node))
    return Allocation::None;
  return isUntouched ? Allocation::Untouched : Allocation::Touched;
}

} // namespace

bool isAllocator(const Invocation &call) {
  if (!call.callee) return false;
  StringRef name = call.name();
  if (call.operatorKind() == OO_New || call.operatorKind() == OO_Array_New) return true;
  if (!name.contains_insensitive("alloc") && !name.contains("memalign") &&
      !is_contained({"mmap", "mmap64", "mremap", "shmat", "sbrk", "MPI_Win_shared_query"}, name))
    return false;
  // A record that comes from a library is that library's to work with.
  QualType result = call.whole->getType();
  return isStandard(call.callee) || result->isVoidPointerType() ||
         (call.isLibrary() && result->isPointerType() &&
          result->getPointeeType()->getBaseElementTypeUnsafe()->isArithmeticType());
}

bool resizeWrites(const Invocation &call, const ASTContext &context) {
  return call.name() == "resize" && isVector(objectType(call)) &&
         call.writtenArguments().size() > 1 && !asksForZeroes(call, objectType(call), context);
}

bool constructionWrites(QualType type, const ASTContext &context) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->hasTrivialDefaultConstructor()) return false;
  if (!isUsers(record)) return !isStandard(record);
  return llvm::any_of(record->ctors(), [&](const CXXConstructorDecl *declared) {
    if (!declared->isDefaultConstructor()) return false;
    const auto *constructor = cast_or_null<CXXConstructorDecl>(declared->getDefinition());
    return !constructor || llvm::any_of(constructor->inits(), [&](const CXXCtorInitializer *part) {
      return !isZero(part->getInit(), context);
    });
  });
}

unsigned allocationFlags(const Expr *call, const NodeSet &counted, const ASTContext &context) {
  unsigned flags = CALL_IS_NO_ALLOCATOR;
  anyNode(call, [&](const Stmt *node) {
    const auto *part = dyn_cast<Expr>(node);
    Allocation allocation = part ? classify(part, counted, context) : Allocation::None;
    // What an argument's call allocates and does not return, such as `atoi`, it does not keep.
    if (allocation == Allocation::None || (part != call && part->getType()->isArithmeticType()))
      return false;
    flags &= ~CALL_IS_NO_ALLOCATOR;
    if (allocation == Allocation::Touched) flags |= CALL_TOUCHES_ALLOCATION;
    if (part != call) flags |= ADDRESS_ESCAPES;
    return false;
  });
  return flags;
}

} // namespace parlance
