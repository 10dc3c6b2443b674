// Judges a record by its members, and by how the unit uses its type.
#include "instrumenter/pass/analysis/arrays/handles.h"

#include "instrumenter/pass/analysis/calls/accessor.h"
#include "instrumenter/pass/source/spelling.h"

using namespace clang;

namespace parlance {
namespace {

const Type *keyOf(QualType type) {
  return type->getBaseElementTypeUnsafe()->getCanonicalTypeUnqualified().getTypePtr();
}

// The nodes of a list or a tree come in masses, and are an array in all but layout.
bool isLinked(const RecordDecl *record) {
  return llvm::any_of(record->fields(), [&](const FieldDecl *field) {
    QualType target = elementOf(QualType(field->getType()->getBaseElementTypeUnsafe(), 0));
    return !target.isNull() && target->getAsRecordDecl() == record;
  });
}

// It must vanish into the loop that calls it, even where its object is an element.
bool isOneLiner(const FunctionDecl *function) {
  return isa_and_nonnull<CXXMethodDecl>(function) && returnedBy(Invocation{nullptr, function});
}

} // namespace

void Handles::noteElement(QualType type) {
  if (!type.isNull() && !type->isDependentType()) elements.insert(keyOf(type));
}

bool Handles::holdsArrays(const RecordDecl *record) const {
  return llvm::any_of(record->fields(), [&](const FieldDecl *field) {
    QualType type = field->getType();
    const RecordDecl *inner = type->getAsRecordDecl();
    if (type->isPointerType())
      return elements.contains(keyOf(elementOf(type))) && !elementOf(type)->isCharType();
    if (inner && isUsers(inner)) return holdsArrays(inner);
    return type->isReferenceType() || libraryClass(type).ends_with("_ptr") ||
           (isContiguousContainer(type) && !isStdArray(type) &&
            libraryClass(type) != "basic_string");
  });
}

bool Handles::covers(const Place &place, const FunctionDecl *function) const {
  const RecordDecl *record = place.source ? place.elementType->getAsRecordDecl() : nullptr;
  if (!record || place.indexed || place.field.empty() || !isUsers(record) || !holdsArrays(record))
    return false;
  if (isa<CXXThisExpr>(bare(place.source)) && isOneLiner(function)) return true;
  return !elements.contains(keyOf(place.elementType)) && !isLinked(record);
}

} // namespace parlance
