// Handles OpenMP directives, each of which has its own rules for where code may be added.
#include "instrumenter/pass/plan/walker.h"

#include "format/probes.h"
#include "instrumenter/pass/analysis/arrays/declared.h"
#include "instrumenter/pass/plan/split.h"

#include <clang/Basic/OpenMPKinds.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;
using namespace llvm::omp;
using llvm::SaveAndRestore;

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

std::vector<const VarDecl *> privateVariables(const OMPExecutableDirective *node) {
  std::vector<const VarDecl *> variables;
  for (const OMPClause *clause : node->clauses())
    if (isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause, OMPReductionClause>(
            clause))
      for (const Stmt *item : clause->children())
        if (const VarDecl *variable = variableOf(bare(baseOfSection(cast<Expr>(item)))))
          variables.push_back(variable);
  return variables;
}

} // namespace

// Counts nothing inside, so that each access marks the arrays that it might be in.
void Walker::walkWithoutProbes(const OMPExecutableDirective *node) {
  SaveAndRestore forbidden(at.forbidsProbes, true);
  walk(node->getRawStmt());
}

// A private copy is another piece of memory under the same name. It exists only in `block`.
void Walker::notePrivateArrays(const OMPExecutableDirective *node, const Stmt *block) {
  Span inside = block ? spelling.statement(block) : Span{};
  for (const VarDecl *variable : privateVariables(node))
    for (const Declared &array : arraysIn(variable, spelling)) {
      NamedArray &known = noteArray(array);
      if (inside.empty() || !canAnnounce() || array.expression.empty()) {
        known.flags |= ARRAY_PARTLY_COUNTED * !isa<OMPSimdDirective>(node);
        continue;
      }
      Announcement &copy = announce(inside.begin, array, array.expression);
      copy.where = Announcement::InBody;
      copy.body = inside;
      copy.onStack = true;
    }
}

// A reduction over `p[:n]` works on copies that have no name, and OpenMP then adds them to `p`.
void Walker::noteReducedSections(const OMPExecutableDirective *node) {
  SaveAndRestore<const Stmt *> before(at.probesBefore, node);
  for (const auto *clause : node->getClausesOfKind<OMPReductionClause>())
    for (const Expr *item : llvm::make_range(clause->varlist_begin(), clause->varlist_end()))
      if (const Expr *base = baseOfSection(item);
          base != item && bare(base)->getType()->isPointerType())
        addOperand(base, 0, {base, VERB_HANDS_OVER, 0, ""}, "an OpenMP reduction");
}

// The headers of these loops must keep their form, so only the innermost body gets probes.
void Walker::walkLoopDirective(const OMPLoopDirective *node, bool holdsCounters) {
  SaveAndRestore outer(at);
  OpenMPDirectiveKind kind = node->getDirectiveKind();
  std::vector<const Stmt *> nest = associatedLoops(node);
  Span whole = spelling.statement(node);
  size_t depth = loops.size();
  unsigned construct = at.scope;
  for (const Stmt *loop : nest) {
    const auto *counted = dyn_cast<ForStmt>(loop);
    if (counted && kind == OMPD_simd && loop == nest.front()) {
      SaveAndRestore<const Stmt *> before(at.probesBefore, node);
      walk(counted->getInit());
      walk(counted->getCond());
    }
    addScope(SCOPE_LOOP, "for", spelling.offset(loop->getBeginLoc()), spelling.statement(loop));
    if (loop == nest.front()) plan.scopes[at.scope].enteredWith = construct;
    loops.push_back(
        describeLoop(loop, loop == nest.front() ? node : loop, holdsCounters ? whole : Span{}));
    // What moves with an outer loop of the nest has nowhere to be counted but the body.
    loops.back().statement = nest.front();
    if (loop != nest.front()) loops.back().countingLoop = loops[depth].countingLoop;
  }
  at.vectorOnly |= isOpenMPSimdDirective(kind);
  auto walkBody = [&] {
    notePrivateArrays(node, bodyOf(nest.back()));
    walkLoopBody(nest.back(), true);
  };
  if (holdsCounters || !isOutlined(kind))
    walkBody();
  else
    walkFrame(bodyOf(nest.back()), walkBody);
  loops.resize(depth);
}

void Walker::walkParallelLoop(const OMPLoopDirective *node, Span whole) {
  const auto *plain = dyn_cast<OMPParallelForDirective>(node);
  std::optional<Split> split = splitParallelLoop(node, spelling);
  // Each thread will evaluate the bounds, which is harmless only if that does nothing.
  for (const Stmt *loop : associatedLoops(node)) {
    const auto *counted = dyn_cast<ForStmt>(loop);
    if (!counted) continue;
    for (const Stmt *part : {counted->getInit(), static_cast<const Stmt *>(counted->getCond())})
      if (effects.of(part).escapes || effects.of(part).changesMemory) split.reset();
  }
  for (const auto *schedule : node->getClausesOfKind<OMPScheduleClause>())
    if (schedule->getChunkSize() && effects.of(schedule->getChunkSize()).changesMemory)
      split.reset();
  if (!split || (plain && plain->hasCancel()) || at.forbidsProbes)
    return walkLoopDirective(node, false);
  plan.splits[whole] = *split;
  walkFrame(node, [&] { walkLoopDirective(node, true); });
}

void Walker::walkDirective(const OMPExecutableDirective *node) {
  OpenMPDirectiveKind kind = node->getDirectiveKind();
  Span whole = spelling.statement(node);
  unsigned after = spelling.offset(node->getEndLoc());
  if (node->isStandaloneDirective() && kind != OMPD_barrier && kind != OMPD_taskwait)
    return beginBlock(after);
  if (kind == OMPD_section) return walkBranch(node->getRawStmt());

  Context outer = at;
  at.forbidsProbes |= whole.empty();
  addScope(SCOPE_CONSTRUCT, directiveName(kind).str(), spelling.offset(node->getBeginLoc()), whole);
  bool cheap = kind == OMPD_atomic || kind == OMPD_simd;
  {
    SaveAndRestore outsideLoops(at.firstLoop, cheap ? at.firstLoop : loops.size());
    addCount(Probe::Entries, whole,
             (kind == OMPD_simd ? 0 : __parlance_trait_never_throttle) |
                 (isMetByTeam(kind) ? __parlance_trait_once_per_team : 0));
  }
  noteReducedSections(node);
  if (!cheap) addCallSite(whole, CallSite::Statement, nullptr);

  const auto *loop = dyn_cast<OMPLoopDirective>(node);
  const Stmt *block = node->isStandaloneDirective() ? nullptr : node->getRawStmt();
  if (!block) {
  } else if (forbidsProbes(node) || at.forbidsProbes) {
    walkWithoutProbes(node);
  } else if (kind == OMPD_atomic) {
    at.probesBefore = node;
    walk(block);
  } else if (kind == OMPD_parallel_for || kind == OMPD_parallel_for_simd) {
    walkParallelLoop(loop, whole);
  } else if (loop) {
    walkLoopDirective(loop, !isOutlined(kind) && kind != OMPD_loop);
  } else if (kind == OMPD_parallel_sections) {
    for (const Stmt *section : block->children()) {
      const auto *directive = dyn_cast<OMPSectionDirective>(section);
      const Stmt *part = directive ? directive->getRawStmt() : section;
      walkFrame(part, [&] {
        notePrivateArrays(node, part);
        walk(part);
      });
    }
  } else if (isOutlined(kind)) {
    walkFrame(block, [&] {
      notePrivateArrays(node, block);
      walk(block);
    });
  } else {
    notePrivateArrays(node, kind == OMPD_sections ? nullptr : block);
    walkBranch(block);
  }
  at = outer;
  beginBlock(kind == OMPD_atomic ? at.block : whole.end + 1);
}

} // namespace parlance
