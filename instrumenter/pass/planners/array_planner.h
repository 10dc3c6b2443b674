// Keeps track of the declared arrays that a function names, and of which ones the runtime must
// know by address.
#pragma once

#include "instrumenter/pass/plan/context.h"
#include "instrumenter/pass/plan/plan.h"

#include <llvm/Support/SaveAndRestore.h>

namespace parlance {

class ArrayPlanner : PlannerInputs {
public:
  explicit ArrayPlanner(const PlannerInputs &inputs) : PlannerInputs(inputs) {}

  // The arrays that are announced from here on are out of scope when the result is.
  llvm::SaveAndRestore<unsigned> enterBlock() { return {inScope}; }
  llvm::SaveAndRestore<unsigned> enterFrame() { return {inScope, 0}; }

  // `after` is where a statement can go once the variable exists; zero if there is no such place.
  void noteDeclaration(const clang::VarDecl *variable, unsigned after);
  // A private copy is another piece of memory under the same name. It exists only in `block`.
  void notePrivateCopy(const clang::VarDecl *variable, const clang::Stmt *block, bool isSimd);
  // The array that a name leads to through `member` (see Place).
  std::optional<ArrayKey> find(const clang::DeclRefExpr *name, const std::string &member);
  // Says that the name is subscripted, or is given to a call that may be hoisted.
  void noteSubscripted(const clang::DeclRefExpr *name) { subscripted.insert(name); }
  void noteLent(const clang::DeclRefExpr *name, Span call) { lent[name] = call; }
  // Any other use of a name may give other code a pointer to the array.
  void noteName(const clang::DeclRefExpr *name);
  void finish(Plan &plan, bool hasRiskyTailCall);

private:
  NamedArray &noteArray(const Declared &array);
  void noteAlloca(const clang::VarDecl *variable, unsigned after);
  bool canAnnounce() const;
  Announcement &announce(unsigned offset, const Declared &array, const std::string &expression);

  std::map<ArrayKey, NamedArray> arrays;
  std::multimap<unsigned, Announcement> announcements;
  unsigned inScope = 0; // of the frame's announced arrays
  NodeSet subscripted;
  llvm::DenseMap<const clang::DeclRefExpr *, Span> lent;
};

} // namespace parlance
