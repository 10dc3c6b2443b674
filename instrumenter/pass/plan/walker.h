// Walks one function and makes its plan.
//
// The walk is split by subject, into the files that are named below.
#pragma once

#include "instrumenter/pass/analysis/calls/transfers.h"
#include "instrumenter/pass/analysis/dataflow/effects.h"
#include "instrumenter/pass/analysis/dataflow/flows.h"
#include "instrumenter/pass/analysis/dataflow/identity.h"
#include "instrumenter/pass/plan/plan.h"
#include "instrumenter/pass/plan/plan_cache.h"

#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>

namespace parlance {

class Walker {
public:
  // `function` is null where `body` initialises a global, or a member in its class.
  Walker(const clang::FunctionDecl *function, const clang::Stmt *body, PlanCache &cache);

  PlannedFunction ofFunction();
  // For a body that initialises what `path` leads to.
  Plan ofInitializer(const Path &path);

private:
  // A loop that the walk is in.
  struct Loop {
    const clang::Stmt *own;
    const clang::Stmt *statement; // itself, or the whole nest that OpenMP collapses it into
    unsigned start;
    unsigned countingLoop; // the statement that would hold its counters; zero if none can
    bool joinsOuter;       // counts from inside may be held around the next loop out
    bool innermost;
    unsigned leadBlock = 0;
  };

  // What holds at a point of the walk, and is put back after each nested part.
  struct Context {
    unsigned scope = 0;
    unsigned frame = 0;
    size_t firstLoop = 0; // loops before it are in other frames, or left by the current statement
    unsigned block = 0;
    unsigned stackArrays = 0;
    bool vectorOnly = false;                   // inside `simd`, where nothing but counters may go
    bool forbidsProbes = false;                // where nothing may go
    bool underCallSite = false;                // among the arguments of a probed call
    const clang::Stmt *probesBefore = nullptr; // probes go in front of this statement
  };

  // walker.cpp
  void walk(const clang::Stmt *node);
  void noteUnused(const clang::Stmt *statement);
  void walkChildren(const clang::Stmt *node);
  void walkFull(const clang::Stmt *node);
  void walkBranch(const clang::Stmt *branch);
  void walkIf(const clang::IfStmt *node);
  void walkFrame(const clang::Stmt *body, llvm::function_ref<void()> walkBody);
  void beginBlock(unsigned offset);
  void addScope(table_scope_kind kind, std::string name, unsigned start, Span whole);

  // walker_loops.cpp
  void walkLoop(const clang::Stmt *node, const clang::Stmt *holder);
  void walkLoopBody(const clang::Stmt *loop, bool countIterations);
  Loop describeLoop(const clang::Stmt *node, const clang::Stmt *holder, Span whole);

  // walker_exits.cpp
  void walkExit(const clang::Stmt *exit, const clang::Stmt *target);
  void noteReturn(const clang::ReturnStmt *node, bool hasCallSite);
  bool endsInRiskyCall(const clang::Stmt *node);

  // access_planner.cpp
  void walkExpression(const clang::Expr *node);
  // Of one of the lvalue's equal `parts`.
  void addAccess(const clang::Expr *lvalue, unsigned verbs, unsigned parts = 1);
  void addOperand(const clang::Expr *call, int part, const Transfer &transfer, std::string callee);
  void addAssignment(const clang::BinaryOperator *assignment);
  void addRangeReads(const clang::CXXForRangeStmt *loop);
  Probe describeAccess(const Place &place, const clang::Expr *lvalue, unsigned verbs);
  unsigned steadySince(const clang::Stmt *node, unsigned offset) const;
  void findInsertion(Probe &probe, const Place &place, const clang::Expr *lvalue);

  // probe_placer.cpp
  void addProbe(ProbeKey key, Probe probe, const clang::Expr *source);
  void addCount(Probe::Role role, Span statement, unsigned traits = 0);
  void findCountingLoop(Probe &probe, const clang::Expr *source);
  bool mayBeCutOff(const clang::Stmt *node);
  bool mayBeSkipped(Span span);
  void shareInline(Probe &probe, const clang::Expr *source);

  // call_planner.cpp
  void walkCall(const Invocation &call);
  void walkLibraryOperands(const Invocation &call);
  void addConstruction(const clang::Expr *construction, const std::string &name, unsigned after);
  void walkDeclarations(const clang::DeclStmt *node);
  void walkInitializer(const Path &path, const clang::Expr *initializer);
  void addHandOvers(const Invocation &call);
  bool addCallSite(Span span, CallSite::Kind kind, const clang::Expr *call,
                   const std::string &suballocationSize = "");
  bool needsCallSite(const clang::Expr *expression);
  void settleCallSites();

  // clone_planner.cpp
  bool hoistCall(const Invocation &call);
  bool dependsOnOrder(const Invocation &call);
  std::vector<const Identity *> bindInputs(const Invocation &call, const PlannedFunction &callee,
                                           HoistedCall &hoisted);
  bool canCountSweep(const Invocation &call, const Loop &loop);
  void findCountingLoopOfCall(const Invocation &call, llvm::ArrayRef<const Identity *> arrays,
                              bool sweeps, HoistedCall &hoisted);
  void findPatterns(const Invocation &call, const PlannedFunction &callee, HoistedCall &hoisted);
  void noteForClone(Probe &probe, const clang::Expr *source);
  void addCloneArray(const Identity &identity);

  // array_planner.cpp
  NamedArray &noteArray(const Declared &array);
  std::optional<ArrayKey> noteDeclared(const clang::VarDecl *variable, const std::string &member);
  bool canAnnounce() const;
  Announcement &announce(unsigned offset, const Declared &array, const std::string &expression);
  void addInitialWrite(const Declared &array, int part, unsigned after);
  void noteAlloca(const clang::VarDecl *variable, unsigned after);
  void noteEscape(const clang::DeclRefExpr *name);
  void noteLocalArrays(const clang::VarDecl *variable, unsigned after);
  void settleAnnouncements();

  // openmp_planner.cpp
  void walkDirective(const clang::OMPExecutableDirective *node);
  void walkLoopDirective(const clang::OMPLoopDirective *node, bool holdsCounters);
  void walkParallelLoop(const clang::OMPLoopDirective *node, Span whole);
  void walkWithoutProbes(const clang::OMPExecutableDirective *node);
  void notePrivateArrays(const clang::OMPExecutableDirective *node, const clang::Stmt *block);
  void noteReducedSections(const clang::OMPExecutableDirective *node);

  const clang::FunctionDecl *function;
  const clang::Stmt *body;
  PlanCache &cache;
  const Spelling &spelling;
  EffectsAnalysis &effects;
  Locals locals;
  FlowAnalysis flows;

  Plan plan;
  Context at;
  std::vector<Loop> loops;
  const clang::Stmt *fullExpression = nullptr;
  const clang::Stmt *valueOfBlock = nullptr; // of the statement expression that the walk is in
  // Statements in a block, after which another can go; and expressions whose value is not used.
  NodeSet inBlock, unused;
  // Arrays that the current block has touched and that nothing has changed since, with the name
  // under which their probes are shared.
  std::vector<std::pair<Identity, std::string>> recent;
  llvm::DenseSet<const clang::DeclRefExpr *> namedDirectly;
  llvm::DenseMap<const clang::DeclRefExpr *, Span> lent; // to these calls
  std::vector<std::pair<Span, const clang::Expr *>> probedCalls;
  // The calls of that full expression which may never return.
  std::pair<const clang::Stmt *, std::vector<Span>> leavingCalls;
  std::vector<Identity> cloneArrays;
  std::map<ProbeKey, const clang::Expr *> straightAccesses;
  bool allowsCallSites = true;
  bool hasRiskyTailCall = false;
};

} // namespace parlance
