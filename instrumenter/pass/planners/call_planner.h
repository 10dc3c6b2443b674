// Plans how a function keeps the set of active sentences: the call-site probes that enter it, and
// the frames and returns that leave it.
#pragma once

#include "instrumenter/pass/analysis/dataflow/flows.h"
#include "instrumenter/pass/analysis/exactness/escapes.h"
#include "instrumenter/pass/plan/context.h"
#include "instrumenter/pass/plan/plan.h"

namespace parlance {

class CallPlanner : PlannerInputs {
public:
  explicit CallPlanner(const PlannerInputs &inputs)
      : PlannerInputs(inputs), flows(spelling, locals) {}

  // Of a call, a construction or a `new`.
  bool needsCallSite(const clang::Expr *expression);
  // `call` is null for a loop or a construct. Returns whether the text has room for the probe.
  bool add(Span span, CallSite::Kind kind, const clang::Expr *call,
           const std::string &suballocationSize = "");
  // A constructor has no expression to probe, so its probe goes in front of its declarator.
  // `previousEnd` is that of the declarator before it in the declaration; else zero.
  bool addConstructor(const clang::VarDecl *variable, Span declaration, unsigned previousEnd);
  // A member's or a global's initialiser runs outside every frame.
  void addInitializer(const Path &path, const clang::Expr *initializer);
  size_t count() const { return callSites.size(); }

  void addReturn(const clang::ReturnStmt *node, bool hasCallSite);
  // The closing brace of the function's own block.
  void addEnd(const clang::Stmt *block);
  void addForcedTailCall(const clang::Stmt *statement);
  bool hasRiskyTailCall() const { return riskyTailCall; }

  void finish(Plan &plan, const NodeSet &seen, const EscapeAnalysis &escapes);

private:
  unsigned calleeNumberOf(const clang::Expr *expression);
  bool endsInRiskyCall(const clang::Expr *expression);
  void findTailCalls(const clang::Stmt *node, bool isLast, bool breakEnds, Frame &frame);

  FlowAnalysis flows;
  std::map<Span, CallSite> callSites;
  std::vector<std::pair<Span, const clang::Expr *>> probedCalls;
  std::map<unsigned, Frame> frames;
  bool riskyTailCall = false;
};

} // namespace parlance
