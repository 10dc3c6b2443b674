// Sorts directives by their kinds and their clauses.
#include "instrumenter/pass/plan/openmp_planner.h"

#include "format/probes.h"
#include "instrumenter/pass/plan/split.h"

#include <clang/Basic/OpenMPKinds.h>

using namespace clang;
using namespace llvm::omp;

namespace parlance {
namespace {

StringRef directiveName(OpenMPDirectiveKind kind) { return getOpenMPDirectiveName(kind); }

// Nothing may be added inside these, or they run where our probes cannot.
bool forbidsProbes(const OMPExecutableDirective *node) {
  OpenMPDirectiveKind kind = node->getDirectiveKind();
  bool scans = llvm::any_of(node->getClausesOfKind<OMPReductionClause>(), [](const auto *clause) {
    return clause->getModifier() == OMPC_REDUCTION_inscan;
  });
  return scans || isOpenMPTargetExecutionDirective(kind) || isOpenMPTeamsDirective(kind) ||
         isOpenMPDistributeDirective(kind) || isOpenMPLoopTransformationDirective(kind) ||
         kind == OMPD_metadirective || kind == OMPD_dispatch;
}

// Its body runs as a function of its own, maybe on other threads.
bool isOutlined(OpenMPDirectiveKind kind) {
  return isOpenMPParallelDirective(kind) || isOpenMPTaskingDirective(kind);
}

// Every thread of the team comes to it, and it counts once.
bool isMetByTeam(OpenMPDirectiveKind kind) {
  return !isOpenMPParallelDirective(kind) &&
         (isOpenMPWorksharingDirective(kind) || directiveName(kind).starts_with("mas") ||
          kind == OMPD_barrier || kind == OMPD_loop);
}

std::vector<const Stmt *> associatedLoops(const OMPLoopDirective *node) {
  std::vector<const Stmt *> loops;
  const auto *ordered = node->getSingleClause<OMPOrderedClause>();
  unsigned depth = std::max<unsigned>(
      node->getLoopsNumber(),
      ordered && ordered->getNumForLoops() ? ordered->getLoopNumIterations().size() : 0);
  OMPLoopBasedDirective::doForAllLoops(node->getRawStmt(), true, depth,
                                       [&](unsigned, const Stmt *loop) {
                                         loops.push_back(loop);
                                         return false;
                                       });
  return loops;
}

const Expr *baseOfSection(const Expr *item) {
  while (const auto *section = dyn_cast<ArraySectionExpr>(item->IgnoreParenImpCasts()))
    item = section->getBase();
  return item;
}

} // namespace

bool OpenMPPlanner::trySplit(const OMPLoopDirective *node) {
  const auto *plain = dyn_cast<OMPParallelForDirective>(node);
  std::optional<Split> split = splitParallelLoop(node, spelling);
  if (!split || (plain && plain->hasCancel())) return false;
  // Each thread will evaluate the bounds, which is harmless only if that does nothing.
  for (const Stmt *loop : associatedLoops(node))
    if (const auto *counted = dyn_cast<ForStmt>(loop))
      for (const Stmt *part : {counted->getInit(), static_cast<const Stmt *>(counted->getCond())})
        if (effects.of(part).escapes || effects.of(part).changesMemory) return false;
  for (const auto *schedule : node->getClausesOfKind<OMPScheduleClause>())
    if (schedule->getChunkSize() && effects.of(schedule->getChunkSize()).changesMemory)
      return false;
  splits[spelling.statement(node)] = *split;
  return true;
}

Construct::Form OpenMPPlanner::formOf(const OMPExecutableDirective *node) {
  OpenMPDirectiveKind kind = node->getDirectiveKind();
  const auto *loop = dyn_cast<OMPLoopDirective>(node);
  if (node->isStandaloneDirective()) return Construct::Standalone;
  if (at.forbidsProbes || forbidsProbes(node)) return Construct::Opaque;
  if (kind == OMPD_atomic) return Construct::Atomic;
  if (!loop) return isOutlined(kind) ? Construct::Outlined : Construct::Block;
  if ((kind == OMPD_parallel_for || kind == OMPD_parallel_for_simd) && trySplit(loop))
    return Construct::SplitLoop;
  if (isOutlined(kind)) return Construct::OutlinedLoop;
  return kind == OMPD_loop ? Construct::BareLoop : Construct::CountingLoop;
}

Construct OpenMPPlanner::add(const OMPExecutableDirective *node) {
  OpenMPDirectiveKind kind = node->getDirectiveKind();
  unsigned traits = (kind == OMPD_simd ? 0 : __parlance_trait_never_throttle) |
                    (isMetByTeam(kind) ? __parlance_trait_once_per_team : 0);
  Construct construct{formOf(node), directiveName(kind).str(), traits,
                      kind == OMPD_atomic || kind == OMPD_simd};
  if (isa<OMPLoopDirective>(node) && construct.form != Construct::Opaque)
    construct.parts = associatedLoops(cast<OMPLoopDirective>(node));
  else if (kind == OMPD_parallel_sections)
    for (const Stmt *section : node->getRawStmt()->children()) {
      const auto *directive = dyn_cast<OMPSectionDirective>(section);
      construct.parts.push_back(directive ? directive->getRawStmt() : section);
    }
  else if (construct.form == Construct::Outlined)
    construct.parts = {node->getRawStmt()};
  for (const OMPClause *clause : node->clauses()) {
    if (!isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause, OMPReductionClause>(
            clause))
      continue;
    for (const Stmt *item : clause->children()) {
      const Expr *base = baseOfSection(cast<Expr>(item));
      if (const VarDecl *variable = variableOf(bare(base)))
        construct.privateVariables.push_back(variable);
      if (isa<OMPReductionClause>(clause) && base != item && bare(base)->getType()->isPointerType())
        construct.reducedPointers.push_back(base);
    }
  }
  return construct;
}

} // namespace parlance
