// Keeps the surveys that have been made.
#include "instrumenter/pass/plan/plan_cache.h"

#include "instrumenter/pass/plan/cloning.h"
#include "instrumenter/pass/plan/walker.h"

namespace parlance {

Surveys::Surveys(const Spelling &spelling, EffectsAnalysis &effects, const EscapeAnalysis &escapes,
                 Objection objection)
    : spelling(spelling), effects(effects), escapes(escapes),
      hasTwins(wantsTwins(spelling.expansion)), objection(std::move(objection)) {}

const Surveyed &Surveys::of(const clang::FunctionDecl *function) {
  auto [entry, added] = known.try_emplace(function);
  Surveyed &surveyed = entry->second;
  if (!added) return surveyed;
  if (std::optional<Outline> leftAlone = objection(function))
    surveyed.outline = *leftAlone;
  else
    surveyed = Survey(function, function->getBody(), *this).ofFunction();
  return surveyed;
}

} // namespace parlance
