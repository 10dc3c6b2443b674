// What a statement may change, and how it may leave, with all the functions that it calls.
//
// The answers steer where counts are kept. A wrong one can charge the wrong array, but never
// changes the program, so aliasing is judged by declarations and types alone.
#pragma once

#include "instrumenter/pass/analysis/arrays/handles.h"
#include "instrumenter/pass/analysis/calls/library.h"
#include "instrumenter/pass/source/spelling.h"
#include "instrumenter/pass/source/traversal.h"

#include <unordered_map>

namespace parlance {

// Somewhere a value is stored: a variable, a field of any record, or any memory of one type.
using Cell = const void *;

Cell cellOfType(clang::QualType type);
Cell cellOf(const clang::Expr *lvalue);

struct Effects {
  llvm::DenseSet<Cell> replaced; // given a new value
  // Only added to, so that a pointer stays in its array; with the last expression that does it.
  llvm::DenseMap<Cell, const clang::Expr *> stepped;
  bool escapes = false;       // runs unknown code, or leaves in a way that has no place for a flush
  bool throws = false;        // in a library, as `at` may
  bool recurs = false;        // may call itself, for all that the unit shows
  bool changesMemory = false; // other than by declaring or assigning locals
  bool callsMathematics = false;
  bool storesPointers = false; // other than in its own locals
  bool jumps = false;          // holds a jump or a label
  bool loops = false;
  bool callsLoops = false;
  unsigned nodes = 0;  // with those of callees that have no loops
  bool probed = false; // needs probes of its own

  bool changes(Cell cell) const { return replaced.contains(cell) || stepped.contains(cell); }
  void add(const Effects &other);
};

class EffectsAnalysis {
public:
  EffectsAnalysis(const Handles &handles, const Spelling &spelling)
      : handles(handles), spelling(spelling) {}

  const Handles &handles;
  const Effects &of(const clang::Stmt *statement);
  // Of all that repeats in a loop, which leaves out its initialisation.
  const Effects &ofIterations(const clang::Stmt *loop);
  // Of the callee's body alone.
  const Effects &ofCallee(const Invocation &call);
  const Effects &ofFunction(const clang::FunctionDecl *definition);
  bool callsProbedCode(const clang::Stmt *code);
  // Whether the call has to be in the set of active sentences.
  bool needsCallSite(const Invocation &call);
  // How deeply loops that are not short nest in it and in its callees.
  unsigned sweepsOf(const clang::Stmt *statement);

private:
  void collect(const clang::Stmt *node, Effects &effects);
  void collectCall(const Invocation &call, Effects &effects);

  const Spelling &spelling;
  std::unordered_map<const void *, Effects> statements, iterations, functions;
  llvm::DenseMap<const clang::Stmt *, unsigned> sweeps;
};

bool isLoop(const clang::Stmt *node);
bool isCounted(const clang::Stmt *loop);
// Such as a loop over the three dimensions.
bool isShort(const clang::Stmt *loop, const Spelling &spelling);
const clang::Stmt *bodyOf(const clang::Stmt *loop);
} // namespace parlance
