// Keeps track of the declared arrays that a function names, and of which ones the runtime must
// know by address.
#include "instrumenter/pass/plan/walker.h"

#include "instrumenter/pass/analysis/arrays/declared.h"
#include "instrumenter/pass/analysis/calls/accessor.h"

using namespace clang;

namespace parlance {
namespace {

// Taking the address of a smaller array could push it out of registers, and it never stalls.
constexpr uint64_t smallestSampledArray = 512;

} // namespace

NamedArray &Walker::noteArray(const Declared &array) {
  return plan.arrays.try_emplace(array.key(), NamedArray{array}).first->second;
}

std::optional<ArrayKey> Walker::noteDeclared(const VarDecl *variable, const std::string &member) {
  std::vector<Declared> arrays = arraysIn(variable, spelling);
  auto named = llvm::find_if(arrays, [&](const Declared &array) {
    return StringRef(array.name).ends_with(variable->getName().str() + member);
  });
  if (named == arrays.end()) return {};
  noteArray(*named);
  return named->key();
}

bool Walker::canAnnounce() const {
  return function && !function->isConstexpr() && allowsCallSites && at.frame && !at.forbidsProbes &&
         !at.vectorOnly;
}

Announcement &Walker::announce(unsigned offset, const Declared &array,
                               const std::string &expression) {
  Announcement announcement;
  announcement.array = array.key();
  announcement.frame = at.frame;
  announcement.onStack = array.storage == STORAGE_STACK;
  announcement.index = at.stackArrays++;
  announcement.address =
      (spelling.expansion.isCxx() ? "__builtin_addressof(" : "&(") + expression + ")";
  announcement.size = "sizeof(" + expression + ")";
  return plan.announcements.insert({offset, announcement})->second;
}

void Walker::addInitialWrite(const Declared &array, int part, unsigned after) {
  Probe probe;
  probe.site.verbs = VERB_WRITES;
  probe.site.bytes = array.size;
  probe.site.declared = array.key();
  probe.site.name = array.name;
  probe.site.element = array.element;
  probe.insertion = {Insertion::Following, {after, after}, {}};
  addProbe({{array.location, array.location}, part}, probe, nullptr);
}

// `p = alloca(n)` declares an array in all but type.
void Walker::noteAlloca(const VarDecl *variable, unsigned after) {
  std::optional<Invocation> call =
      variable->getInit() ? Invocation::of(bare(variable->getInit())) : std::nullopt;
  if (!call || call->name() != "alloca" || !after || !canAnnounce() ||
      !variable->getType()->isPointerType() || !isRepeatable(call->arguments[0]))
    return;
  Declared array;
  array.name = array.expression = variable->getNameAsString();
  array.element = spelling.elementType(elementOf(variable->getType()));
  array.storage = STORAGE_STACK;
  array.location = spelling.offset(variable->getLocation());
  array.scope = at.scope;
  noteArray(array);
  Announcement &announcement = announce(after, array, array.name);
  announcement.address = array.name;
  announcement.size = spelling.text(call->arguments[0]);
}

// A name that is not subscripted directly may give other code a pointer to the array.
void Walker::noteEscape(const DeclRefExpr *name) {
  const VarDecl *variable = variableOf(name);
  if (!variable || namedDirectly.contains(name)) return;
  for (const Declared &array : arraysIn(variable, spelling)) {
    NamedArray &known = noteArray(array);
    if (auto call = lent.find(name); call != lent.end() && !known.expression.empty())
      known.lentTo.insert(call->second);
    else
      known.announced = true;
    if (variable->isLocalVarDeclOrParm() || canBeListed(variable)) continue;
    // The unit cannot list it, so each function that lets it out says where it is.
    std::string expression = spelling.text(name) + array.name.substr(shortName(variable).size());
    bool told =
        llvm::any_of(llvm::make_second_range(plan.announcements), [&](const Announcement &a) {
          return a.array == array.key() && a.frame == at.frame;
        });
    if (!array.size || !canAnnounce())
      known.flags |= ARRAY_PARTLY_COUNTED;
    else if (!told)
      announce(at.frame, array, expression).where = Announcement::InFrame;
  }
}

// `after` is where a statement can go once the variable exists; zero if there is no such place.
void Walker::noteLocalArrays(const VarDecl *variable, unsigned after) {
  if (variable->hasExternalStorage() || variable->isImplicit()) return;
  if (!isa<ParmVarDecl>(variable)) noteAlloca(variable, after);
  int part = 0;
  for (Declared array : arraysIn(variable, spelling)) {
    array.scope = at.scope;
    NamedArray &known = noteArray(array);
    if (after && variable->hasLocalStorage() && !variable->isConstexpr() &&
        !isa<ParmVarDecl>(variable) && variable->getInit() &&
        isa<InitListExpr, StringLiteral>(bare(variable->getInit()))) {
      addInitialWrite(array, ++part, after);
      cache.seen.insert(variable->getInit());
    }
    if (after && canAnnounce() && !variable->isConstexpr() && !array.expression.empty() &&
        variable->getStorageClass() != SC_Register)
      announce(after, array, array.expression);
    else
      known.expression.clear();
  }
}

void Walker::settleAnnouncements() {
  for (auto entry = plan.announcements.begin(); entry != plan.announcements.end();) {
    NamedArray &array = plan.arrays.at(entry->second.array);
    // Forgetting a stack array on the way out would stop a tail call.
    bool large = array.size >= smallestSampledArray || !array.size;
    array.announced |= large && !(hasRiskyTailCall && array.storage == STORAGE_STACK);
    entry = array.announced || !array.lentTo.empty() ? std::next(entry)
                                                     : plan.announcements.erase(entry);
  }
  for (auto &[key, array] : plan.arrays)
    if (array.announced && array.scope && array.expression.empty())
      array.flags |= ARRAY_PARTLY_COUNTED;
}

} // namespace parlance
