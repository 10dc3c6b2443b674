// Leaves out whatever a compiler would refuse to inline, or would not for the sake of the stack.
#include "instrumenter/pass/planners/copies/inlining.h"

#include "instrumenter/pass/analysis/dataflow/effects.h"
#include "instrumenter/pass/planners/copies/cloning.h"

#include <clang/AST/StmtOpenMP.h>

using namespace clang;

namespace parlance {
namespace {

// The original goes into its caller's probed copy too. A larger one is not worth compiling twice.
constexpr unsigned mostNodesOfOriginal = 250;
constexpr int64_t mostBytesOfLocals = 256;

bool hasSmallLocals(const FunctionDecl *function) {
  int64_t bytes = 0;
  return !anyNode(function->getBody(), [&](const Stmt *node) {
    for (const VarDecl *variable : variablesDeclaredBy(node)) {
      QualType type = variable->getType();
      if (type->isScalarType() || type->isReferenceType()) continue;
      if (variable->isInvalidDecl() || type->isIncompleteType() || !type->isConstantSizeType())
        return true;
      bytes += function->getASTContext().getTypeSizeInChars(type).getQuantity();
    }
    return bytes > mostBytesOfLocals;
  });
}

} // namespace

void planInlining(ClonePlan &clonePlan, const FunctionDecl *function, const Spelling &spelling,
                  bool usesLto) {
  auto prevents = [&](const Stmt *node) {
    const auto *name = dyn_cast<DeclRefExpr>(node);
    return isa<AddrLabelExpr, OMPExecutableDirective>(node) ||
           (name && name->getDecl()->getCanonicalDecl() == function->getCanonicalDecl());
  };
  bool isInternal = !function->isExternallyVisible();
  if (!(isInternal || usesLto) || !clonePlan.standsIn || isa<CXXMethodDecl>(function) ||
      function->isTemplateInstantiation() || !wantsRedirections(spelling.expansion) ||
      !canForceInlining(function, function, spelling) || anyNode(function->getBody(), prevents) ||
      !hasSmallLocals(function))
    return;
  clonePlan.inlinesCleanClones = true;
  clonePlan.inlinesOriginal = isInternal && clonePlan.nodes <= mostNodesOfOriginal;
}

} // namespace parlance
