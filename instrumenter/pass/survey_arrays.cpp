// Keeps track of the declared arrays that a function names, and of which ones the runtime must
// know by address.
#include "instrumenter/pass/survey.h"

#include "instrumenter/pass/declared.h"

using namespace clang;

namespace parlance {
namespace {

// Taking the address of a smaller array could push it out of registers, and it never stalls.
constexpr uint64_t smallestSampledArray = 512;

} // namespace

std::optional<DeclaredKey> Survey::noteDeclared(const VarDecl *variable,
                                                const std::string &member) {
  std::vector<Declared> arrays = arraysIn(variable, spelling);
  auto named = llvm::find_if(arrays, [&](const Declared &array) {
    return StringRef(array.name).ends_with(variable->getName().str() + member);
  });
  if (named == arrays.end()) return {};
  outline.arrays.try_emplace(keyOf(*named), *named);
  return keyOf(*named);
}

// A name that is not subscripted on the spot may give other code a pointer to the array.
void Survey::noteEscape(const DeclRefExpr *name) {
  const VarDecl *variable = variableOf(name);
  if (!variable || namedDirectly.contains(name)) return;
  for (const Declared &array : arraysIn(variable, spelling)) {
    Declared &known = outline.arrays.try_emplace(keyOf(array), array).first->second;
    known.announced = true;
    bool unknown =
        variable->isLocalVarDeclOrParm() ? array.storage == STORAGE_THREAD : !canBeListed(variable);
    if (unknown) known.flags |= ARRAY_PARTLY_COUNTED;
  }
}

// `after` is where a statement can go once the variable exists; zero if there is no such place.
void Survey::noteLocalArrays(const VarDecl *variable, unsigned after) {
  if (variable->hasExternalStorage() || variable->isImplicit()) return;
  for (Declared array : arraysIn(variable, spelling)) {
    array.scope = at.scope;
    Declared &known = outline.arrays.try_emplace(keyOf(array), array).first->second;
    bool constant = function->isConstexpr() || variable->isConstexpr();
    if (after && !constant && canMark && !at.sealed && !at.vectorOnly &&
        !array.expression.empty() && array.storage != STORAGE_THREAD &&
        variable->getStorageClass() != SC_Register)
      outline.announcements.insert({after, {keyOf(array), at.frame, at.stackArrays++}});
    else
      known.expression.clear();
  }
}

void Survey::settleAnnouncements() {
  for (auto entry = outline.announcements.begin(); entry != outline.announcements.end();) {
    Declared &array = outline.arrays.at(entry->second.array);
    // Forgetting a stack array on the way out would stop a tail call.
    bool large = array.size >= smallestSampledArray || !array.size;
    array.announced |= large && !(hasRiskyTailCall && array.storage == STORAGE_STACK);
    entry = array.announced ? std::next(entry) : outline.announcements.erase(entry);
  }
  for (auto &[key, array] : outline.arrays)
    if (array.announced && array.scope && array.expression.empty())
      array.flags |= ARRAY_PARTLY_COUNTED;
}

} // namespace parlance
