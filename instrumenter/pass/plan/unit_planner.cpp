// Finds the user's functions, instantiations and lambdas too, and decides which to leave alone.
#include "instrumenter/pass/plan/unit_planner.h"

#include "instrumenter/pass/analysis/arrays/declared.h"
#include "instrumenter/pass/analysis/arrays/layouts.h"
#include "instrumenter/pass/analysis/calls/ownership.h"
#include "instrumenter/pass/analysis/exactness/links.h"
#include "instrumenter/pass/analysis/exactness/unprobed.h"
#include "instrumenter/pass/plan/walker.h"

#include <clang/AST/RecursiveASTVisitor.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/Path.h>

using namespace clang;

namespace parlance {
namespace {

class Finder : public RecursiveASTVisitor<Finder> {
public:
  bool shouldVisitTemplateInstantiations() const { return true; }
  bool shouldWalkTypesOfTypeLocs() const { return false; }

  bool TraverseDecl(Decl *declaration) {
    bool foreign = declaration &&
                   !isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl>(declaration) &&
                   !isUsers(declaration) && !isa<FunctionDecl>(declaration);
    const auto *function = dyn_cast_or_null<FunctionDecl>(declaration);
    return foreign || (function && !isUsers(function)) ||
           RecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitFunctionDecl(FunctionDecl *function) {
    if (function->doesThisDeclarationHaveABody() && function->getBody() &&
        !function->isDependentContext() && !function->isDefaulted() && !function->isConsteval())
      functions.insert(function);
    if (function->isExplicitlyDefaulted() && function->isOutOfLine() &&
        !function->isDependentContext())
      defaulted.push_back(function);
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *lambda) {
    VisitFunctionDecl(lambda->getCallOperator());
    if (FunctionTemplateDecl *generic = lambda->getDependentCallOperator())
      for (FunctionDecl *instance : generic->specializations()) {
        VisitFunctionDecl(instance);
        TraverseStmt(instance->getBody());
      }
    return true;
  }

  bool VisitVarDecl(VarDecl *variable) {
    if (variable->isFileVarDecl() && !variable->isTemplated() && !variable->isInvalidDecl() &&
        variable->isThisDeclarationADefinition())
      globals.insert(variable->getCanonicalDecl());
    return true;
  }

  bool VisitValueDecl(ValueDecl *declaration) {
    QualType type = declaration->getType().getNonReferenceType();
    if (!type->isDependentType() && (type->isArrayType() || isContiguousContainer(type)))
      handles.noteElement(elementOf(type));
    return true;
  }

  bool VisitExpr(Expr *expression) {
    const auto *binary = dyn_cast<BinaryOperator>(expression);
    const auto *unary = dyn_cast<UnaryOperator>(expression);
    bool steps = (binary && (binary->isAdditiveOp() || binary->isCompoundAssignmentOp())) ||
                 (unary && unary->isIncrementDecrementOp());
    if (steps && expression->getType()->isPointerType())
      handles.noteElement(expression->getType()->getPointeeType());
    if (isa<ArraySubscriptExpr>(expression)) handles.noteElement(expression->getType());
    return true;
  }

  bool VisitFieldDecl(FieldDecl *field) {
    const auto *record = dyn_cast<CXXRecordDecl>(field->getParent());
    if (record && !record->isDependentContext() && field->getInClassInitializer())
      initializedFields.push_back(field);
    return true;
  }

  bool VisitOMPExecutableDirective(OMPExecutableDirective *directive) {
    if (isOpenMPTargetExecutionDirective(directive->getDirectiveKind())) noteOffloaded(directive);
    return true;
  }

  // What a target region calls is compiled for the device too.
  void noteOffloaded(const Stmt *node) {
    std::optional<Invocation> call = Invocation::of(node);
    const Stmt *body =
        call && call->callee && !call->isLibrary() ? call->callee->getBody() : nullptr;
    if (const auto *lambda = dyn_cast<LambdaExpr>(node)) body = lambda->getBody();
    if (body && offloaded.insert(body).second) noteOffloaded(body);
    for (const Stmt *child : evaluatedChildren(node)) noteOffloaded(child);
  }

  llvm::SetVector<const FunctionDecl *> functions;
  std::vector<const FunctionDecl *> defaulted; // outside their class, for other units to call
  llvm::SetVector<const VarDecl *> globals;
  std::vector<const FieldDecl *> initializedFields;
  NodeSet offloaded;
  Handles handles;
};

bool matches(const std::vector<llvm::GlobPattern> &patterns,
             std::initializer_list<StringRef> names) {
  return llvm::any_of(patterns, [&](const llvm::GlobPattern &pattern) {
    return llvm::any_of(names, [&](StringRef name) { return pattern.match(name); });
  });
}

class Screen {
public:
  Screen(const Spelling &spelling, const std::vector<ParseError> &errors,
         const Exclusions &exclusions, const Finder &finder)
      : expansion(spelling.expansion), errors(errors), exclusions(exclusions), finder(finder) {}

  bool isExcluded(const FunctionDecl *function, Span span) const {
    StringRef file = expansion.lines().file(span.begin);
    return matches(exclusions.files, {file, llvm::sys::path::filename(file)}) ||
           matches(exclusions.functions, {shortName(function), plainName(function)});
  }

  std::string objectionAt(Span span) const {
    for (const ParseError &error : errors)
      if (span.holds(error.offset)) return "Clang cannot parse it: " + error.message;
    const LineMap &lines = expansion.lines();
    Position first = lines.position(span.begin), last = lines.position(span.end - 1);
    for (const Exclusions::Rejection &rejection : exclusions.rejections)
      if (rejection.file == lines.files[first.file] && first.line <= rejection.line &&
          rejection.line <= last.line)
        return "the compiler rejects its probes: " + rejection.message;
    return "";
  }

  std::string objectionTo(const FunctionDecl *function, Span span) const {
    if (function->hasAttr<NakedAttr>()) return "it is naked";
    if (function->hasAttr<OMPDeclareTargetDeclAttr>() ||
        finder.offloaded.contains(function->getBody()))
      return "it may run on a device";
    std::string objection = objectionAt(span);
    return objection.empty() && function->isInvalidDecl() ? "Clang cannot parse its type"
                                                          : objection;
  }

private:
  const Expansion &expansion;
  const std::vector<ParseError> &errors;
  const Exclusions &exclusions;
  const Finder &finder;
};

Span spanOf(const FunctionDecl *function, const Spelling &spelling) {
  return {spelling.offset(function->getLocation()),
          spelling.offset(function->getBody()->getEndLoc()) + 1};
}

Plan leftAlone(const FunctionDecl *function, Span span, std::string reason, bool excluded) {
  Plan plan;
  plan.scopes[span.begin] = {SCOPE_FUNCTION, shortName(function), 0, span.begin, span.end};
  plan.reason = std::move(reason);
  plan.excluded = excluded;
  return plan;
}

void addInitializer(UnitPlan &unit, const Path &path, const Expr *initializer, PlanCache &cache) {
  unit.initializers.try_emplace(cache.spelling.offset(initializer->getBeginLoc()),
                                Walker(nullptr, initializer, cache).ofInitializer(path));
}

void addGlobal(UnitPlan &unit, const VarDecl *variable, PlanCache &cache) {
  const Spelling &spelling = cache.spelling;
  // An array that nothing uses would not be emitted at all.
  if (canBeListed(variable) &&
      (variable->isUsed(false) || (variable->isExternallyVisible() && !variable->isInline())))
    llvm::append_range(unit.globalArrays, arraysIn(variable, spelling));
  const VarDecl *definition = variable->getInitializingDeclaration();
  if (spelling.context.getLangOpts().CPlusPlus && definition && definition->getInit() &&
      !definition->hasConstantInitialization() && !definition->getTemplateSpecializationKind())
    addInitializer(unit, Path{definition, "", false}, definition->getInit(), cache);
}

std::set<TypeKey> typesWithUsedFields(const UnitPlan &unit) {
  std::set<TypeKey> types;
  for (const auto &[start, plan] : unit.functions)
    for (const auto &[key, probe] : plan.probes)
      if (probe.site.fieldSize) types.emplace(probe.site.element.name, probe.site.element.size);
  return types;
}

} // namespace

UnitPlan planUnit(ASTContext &context, const Expansion &expansion,
                  const std::vector<ParseError> &errors, const Exclusions &exclusions) {
  Finder finder;
  finder.TraverseAST(context);
  Spelling spelling(context, expansion);
  Screen screen(spelling, errors, exclusions, finder);
  auto objection = [&](const FunctionDecl *function) -> std::optional<Plan> {
    Span span = spanOf(function, spelling);
    bool excluded = screen.isExcluded(function, span);
    std::string reason = excluded ? "excluded by pattern" : screen.objectionTo(function, span);
    if (reason.empty()) return {};
    return leftAlone(function, span, reason, excluded);
  };
  std::vector<const ValueDecl *> owners(finder.globals.begin(), finder.globals.end());
  llvm::append_range(owners, finder.initializedFields);
  llvm::append_range(owners, finder.defaulted);
  std::vector<const FunctionDecl *> unprobed;
  for (const FunctionDecl *function : finder.functions)
    if (objection(function))
      unprobed.push_back(function);
    else if (!isStandard(function) || !function->isInlined())
      owners.push_back(function);
  EffectsAnalysis effects(finder.handles, spelling);
  EscapeAnalysis escapes(owners, llvm::none_of(unprobed, mayRun));
  PlanCache cache(spelling, effects, escapes, objection);
  UnitPlan unit;
  for (const FunctionDecl *function : finder.functions) {
    Span span = spanOf(function, spelling);
    unsigned start = spelling.offset(function->getBody()->getBeginLoc());
    if (!span.begin || !start || span.end <= span.begin) continue;
    // Our own header is no part of the program, and what it declares is declared by its caller.
    if (llvm::sys::path::filename(expansion.lines().file(start)) == "parlance.h") continue;
    const Plan &plan = cache.of(function).plan;
    if (auto [entry, added] = unit.functions.try_emplace(start, plan); !added)
      entry->second.merge(plan);
  }
  for (const VarDecl *variable : finder.globals) {
    Span span = spelling.span(variable->getMostRecentDecl()->getSourceRange());
    if (!span.empty() && screen.objectionAt(span).empty()) addGlobal(unit, variable, cache);
  }
  for (const FieldDecl *field : finder.initializedFields)
    if (!cast<CXXRecordDecl>(field->getParent())->isLiteral() &&
        screen.objectionAt(spelling.span(field->getSourceRange())).empty())
      addInitializer(unit, Path{nullptr, "." + field->getNameAsString(), false},
                     field->getInClassInitializer(), cache);
  for (const ValueDecl *owner : owners)
    if (mayRun(owner)) findUnprobed(owner, cache.seen, spelling, unit.exactness);
  escapes.flagArrays(spelling, unit.exactness);
  unit.exactness.links.merge(findLinks(owners, unprobed, cache.seen, spelling));
  unit.layouts = layoutsOf(typesWithUsedFields(unit), spelling);
  return unit;
}

} // namespace parlance
