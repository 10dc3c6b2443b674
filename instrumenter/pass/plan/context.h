// What the planners are told: the function's analyses, and where in it the walker is.
//
// They only read these. What a planner decides stays in its own members, until it hands that over
// to the plan at the end.
#pragma once

#include "instrumenter/pass/analysis/dataflow/effects.h"
#include "instrumenter/pass/analysis/dataflow/locals.h"
#include "instrumenter/pass/source/spelling.h"
#include "instrumenter/pass/source/traversal.h"

namespace parlance {

// A loop that the walk is in.
struct Loop {
  const Loop *outer; // in the same frame
  const clang::Stmt *own;
  const clang::Stmt *statement; // itself, or the whole nest that OpenMP collapses it into
  unsigned start;
  unsigned countingLoop; // the statement that would hold its counters; zero if none can
  bool joinsOuter;       // counts from inside may be held around the next loop out
  bool innermost;
  bool isEnteredSideways;
  unsigned leadBlock = 0; // the first of its body; zero in its header
};

// What holds at a point of the walk, and is put back after each nested part.
struct Context {
  unsigned scope = 0;
  unsigned frame = 0;
  const Loop *loop = nullptr; // the top of the loop stack; null in a statement that leaves them all
  bool inAnyLoop = false;     // even one of another frame, or one that is being left
  bool vectorOnly = false;    // inside `simd`, where nothing but counters may go
  bool forbidsProbes = false;
  bool allowsCallSites = true;
  bool underCallSite = false;                // among the arguments of a probed call
  const clang::Stmt *probesBefore = nullptr; // probes go in front of this statement
  const clang::Stmt *fullExpression = nullptr;

  // Whether code here, with these effects, may not run to its end. A loop that holds counts
  // notices for itself that it was left.
  bool mayBeCutOff(const Effects &changes) const {
    return changes.escapes || (changes.throws && !(loop && loop->countingLoop));
  }
};

struct PlannerInputs {
  const clang::FunctionDecl *function; // null for the initialiser of a global, or of a member
  const clang::Stmt *body;
  const Spelling &spelling;
  EffectsAnalysis &effects;
  const Locals &locals;
  const Context &at;
  const NodeSet &unused; // expressions whose value is not used
};

} // namespace parlance
