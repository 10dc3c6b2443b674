// Sorts directives by their kinds and their clauses.
#include "instrumenter/pass/planners/openmp_planner.h"

#include "format/probes.h"

#include <clang/Basic/OpenMPKinds.h>
#include <llvm/ADT/StringExtras.h>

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

enum class Goes { Outer, Inner, Nowhere, Unknown };

struct Clause {
  StringRef name, operand;
  std::string text() const { return " " + name.str() + operand.str(); }
};

Goes destinationOf(const Clause &clause, bool simd) {
  StringRef operand = clause.operand.ltrim("( ");
  // The plain compile has checked `default(none)`, and `for` may name more than it had to list.
  if (clause.name == "default")
    return operand.starts_with("none") || operand.starts_with("shared") ? Goes::Nowhere
                                                                        : Goes::Unknown;
  if (clause.name == "if") return simd ? Goes::Unknown : Goes::Outer;
  if (clause.name == "reduction" && (operand.starts_with("task,") || operand.starts_with("task ") ||
                                     operand.starts_with("inscan")))
    return Goes::Unknown;
  static const StringRef outer[] = {"num_threads", "shared", "copyin", "proc_bind"};
  static const StringRef inner[] = {
      "private", "firstprivate", "lastprivate", "reduction", "linear",  "schedule",   "collapse",
      "ordered", "order",        "safelen",     "simdlen",   "aligned", "nontemporal"};
  if (llvm::is_contained(outer, clause.name)) return Goes::Outer;
  return llvm::is_contained(inner, clause.name) ? Goes::Inner : Goes::Unknown;
}

std::optional<std::vector<Clause>> readClauses(StringRef text) {
  std::vector<Clause> clauses;
  while (!(text = text.ltrim(" \t\r,")).empty()) {
    StringRef name = text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    text = text.drop_front(name.size()).ltrim();
    size_t end = 0;
    for (int depth = 0; end < text.size() && (depth || (!end && text[0] == '(')); end++)
      depth += (text[end] == '(') - (text[end] == ')');
    if (name.empty() || text.take_front(end).find_first_of("\"'") != StringRef::npos) return {};
    clauses.push_back({name, text.take_front(end)});
    text = text.drop_front(end);
  }
  return clauses;
}

// Shares the clauses of a combined `parallel for` out between `parallel` and `for`. Empty where a
// clause is not known to mean the same afterwards.
std::optional<Split> splitParallelLoop(const OMPLoopDirective *directive,
                                       const Spelling &spelling) {
  Span line = spelling.expansion.lineAt(spelling.offset(directive->getBeginLoc()));
  line.begin = spelling.expansion.skipBlanks(line.begin);
  bool simd = isa<OMPParallelForSimdDirective>(directive);
  auto clauses = readClauses(spelling.expansion.text().slice(line.begin, line.end).drop_front());
  size_t words = simd ? 5 : 4; // pragma omp parallel for [simd]
  if (!clauses || clauses->size() < words) return {};
  Split split{line, "#pragma omp parallel", simd ? "#pragma omp for simd" : "#pragma omp for"};
  for (const Clause &clause : llvm::drop_begin(*clauses, words)) {
    Goes goes = destinationOf(clause, simd);
    if (goes == Goes::Unknown) return {};
    if (goes != Goes::Nowhere) (goes == Goes::Outer ? split.outer : split.inner) += clause.text();
  }
  split.inner += " nowait";
  return split;
}

} // namespace

// A split gives each thread a place for its counters.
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
  unsigned traits = isMetByTeam(kind) ? __parlance_trait_once_per_team : 0;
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
