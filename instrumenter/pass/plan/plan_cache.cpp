// Keeps the plans that have been made.
#include "instrumenter/pass/plan/plan_cache.h"

#include "instrumenter/pass/plan/cloning.h"
#include "instrumenter/pass/plan/walker.h"

namespace parlance {

PlanCache::PlanCache(const Spelling &spelling, EffectsAnalysis &effects,
                     const EscapeAnalysis &escapes, Objection objection)
    : spelling(spelling), effects(effects), escapes(escapes),
      allowsClones(wantsClones(spelling.expansion)), objection(std::move(objection)) {}

const PlannedFunction &PlanCache::of(const clang::FunctionDecl *function) {
  auto [entry, added] = known.try_emplace(function);
  PlannedFunction &planned = entry->second;
  if (!added) return planned;
  if (std::optional<Plan> leftAlone = objection(function))
    planned.plan = *leftAlone;
  else
    planned = Walker(function, function->getBody(), *this).ofFunction();
  return planned;
}

} // namespace parlance
