// Each transformation makes its edits in the draft, or has the draft refuse.
#pragma once

#include "instrumenter/pass/analysis/loops/directives.h"
#include "instrumenter/patcher/source/project.h"

namespace parlance::patcher {

// A place in one function, or in one instantiation of a template.
struct Request {
  Project &project;
  loops::Program &program;
  Draft &draft;
  const clang::FunctionDecl *function;
  const clang::Stmt *statement;                 // the loop or the directive, if it takes one
  std::vector<const clang::VarDecl *> subjects; // the arrays, if it takes some
  llvm::ArrayRef<std::string> values;

  loops::Variables &variables() const { return program.variablesOf(function); }
  // One of the values, which must be a whole number from 1 on.
  unsigned number(size_t index) const;
  // Code can go before and after the loop only there. Otherwise the draft refuses.
  bool standsInBlock() const {
    if (llvm::isa_and_nonnull<clang::CompoundStmt>(variables().parentOf(statement))) return true;
    draft.refuse("the loop has a pragma, or is not a statement of a block");
    return false;
  }
};

// reordering.cpp. They take the inner loop, or the first.
void swapLoops(const Request &request); // how many loops out the partner is
void tileLoops(const Request &request); // the side of a tile
void fuseLoops(const Request &request); // how many loops

// threading.cpp
void parallelise(const Request &request);    // a schedule's kind and chunk, if any
void changeSchedule(const Request &request); // the kind, and a chunk if any
void vectorise(const Request &request);

// shortcuts.cpp
void multiplyPowers(const Request &request); // it takes a function
void referToSource(const Request &request);  // the same; the name of a variable or a parameter
void liftCall(const Request &request);       // the call's line
void bufferLines(const Request &request);

// reading.cpp
void readAhead(const Request &request); // the line of the loop's call that reads

// reduction.cpp. It takes any statement in a parallel region.
void reduceUpdates(const Request &request);

// paging.cpp. They take arrays.
void hoistAllocations(const Request &request);
void touchInParallel(const Request &request); // the bytes of a page

// padding.cpp
void padArrays(const Request &request);      // the bytes of a cache line
void alignVariables(const Request &request); // the same; it takes a loop

} // namespace parlance::patcher
