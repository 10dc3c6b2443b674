// Decides where each local array is announced to the runtime, and which need not be.
#include "instrumenter/pass/planners/array_planner.h"

#include "instrumenter/pass/analysis/arrays/declared.h"
#include "instrumenter/pass/analysis/calls/accessor.h"

using namespace clang;

namespace parlance {
namespace {

// Taking the address of a smaller array could push it out of registers, and it never stalls.
constexpr uint64_t smallestSampledArray = 512;

} // namespace

NamedArray &ArrayPlanner::noteArray(const Declared &array) {
  return arrays.try_emplace(array.key(), NamedArray{array}).first->second;
}

std::optional<ArrayKey> ArrayPlanner::find(const DeclRefExpr *name, const std::string &member) {
  const VarDecl *variable = variableOf(name);
  for (const Declared &array : arraysIn(variable, spelling))
    if (StringRef(array.name).ends_with(variable->getName().str() + member))
      return noteArray(array).key();
  return {};
}

bool ArrayPlanner::canAnnounce() const {
  return function && !function->isConstexpr() && at.allowsCallSites && at.frame &&
         !at.forbidsProbes && !at.vectorOnly;
}

Announcement &ArrayPlanner::announce(unsigned offset, const Declared &array,
                                     const std::string &expression) {
  Announcement announcement;
  announcement.array = array.key();
  announcement.frame = at.frame;
  announcement.onStack = array.storage == STORAGE_STACK;
  announcement.index = inScope++;
  announcement.address =
      (spelling.expansion.isCxx() ? "__builtin_addressof(" : "&(") + expression + ")";
  announcement.size = "sizeof(" + expression + ")";
  return announcements.insert({offset, announcement})->second;
}

// `p = alloca(n)` declares an array in all but type.
void ArrayPlanner::noteAlloca(const VarDecl *variable, unsigned after) {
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

void ArrayPlanner::noteName(const DeclRefExpr *name) {
  const VarDecl *variable = variableOf(name);
  if (!variable || subscripted.contains(name)) return;
  for (const Declared &array : arraysIn(variable, spelling)) {
    NamedArray &known = noteArray(array);
    if (auto call = lent.find(name); call != lent.end() && !known.expression.empty())
      known.lentTo.insert(call->second);
    else
      known.announced = true;
    if (variable->isLocalVarDeclOrParm() || canBeListed(variable)) continue;
    // The unit cannot list it, so each function that lets it out says where it is.
    std::string expression = spelling.text(name) + array.name.substr(shortName(variable).size());
    bool told = llvm::any_of(llvm::make_second_range(announcements), [&](const Announcement &a) {
      return a.array == array.key() && a.frame == at.frame;
    });
    if (!array.size || !canAnnounce())
      known.flags |= ARRAY_PARTLY_COUNTED;
    else if (!told)
      announce(at.frame, array, expression);
  }
}

void ArrayPlanner::noteDeclaration(const VarDecl *variable, unsigned after) {
  if (variable->hasExternalStorage() || variable->isImplicit()) return;
  if (!isa<ParmVarDecl>(variable)) noteAlloca(variable, after);
  for (Declared array : arraysIn(variable, spelling)) {
    array.scope = at.scope;
    NamedArray &known = noteArray(array);
    if (after && canAnnounce() && !variable->isConstexpr() && !array.expression.empty() &&
        variable->getStorageClass() != SC_Register)
      announce(after, array, array.expression);
    else
      known.expression.clear();
  }
}

void ArrayPlanner::notePrivateCopy(const VarDecl *variable, const Stmt *block, bool isSimd) {
  Span inside = block ? spelling.statement(block) : Span{};
  for (const Declared &array : arraysIn(variable, spelling)) {
    NamedArray &known = noteArray(array);
    if (inside.empty() || !canAnnounce() || array.expression.empty()) {
      known.flags |= ARRAY_PARTLY_COUNTED * !isSimd;
      continue;
    }
    Announcement &copy = announce(inside.begin, array, array.expression);
    copy.body = inside;
    copy.onStack = true;
  }
}

void ArrayPlanner::finish(Plan &plan, bool hasRiskyTailCall) {
  for (const auto &[offset, announcement] : announcements) {
    NamedArray &array = arrays.at(announcement.array);
    // Forgetting a stack array on the way out would stop a tail call.
    bool large = array.size >= smallestSampledArray || !array.size;
    array.announced |= large && !(hasRiskyTailCall && array.storage == STORAGE_STACK);
    if (array.announced || !array.lentTo.empty()) plan.announcements.emplace(offset, announcement);
  }
  for (auto &[key, array] : arrays)
    if (array.announced && array.scope && array.expression.empty())
      array.flags |= ARRAY_PARTLY_COUNTED;
  plan.arrays = std::move(arrays);
}

} // namespace parlance
