// Takes out work that is not needed: calls of pow, copies, repeated calls and flushes.
#include "instrumenter/pass/analysis/calls/accessor.h"
#include "instrumenter/pass/analysis/waste/waste.h"
#include "instrumenter/patcher/transformations.h"

#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace parlance::patcher {
namespace {

using std::string;

string typeText(QualType type, const Draft &draft) {
  return type.getUnqualifiedType().getAsString(draft.context.getPrintingPolicy());
}

// Other files would keep the old declaration. A program's main file is taken to have no callers.
bool mayChangeSignature(const FunctionDecl *function, const Draft &draft) {
  bool hasMain =
      llvm::any_of(draft.context.getTranslationUnitDecl()->decls(), [](const Decl *other) {
        return isa<FunctionDecl>(other) && cast<FunctionDecl>(other)->isMain();
      });
  const auto *method = dyn_cast<CXXMethodDecl>(function);
  return function->getFirstDecl() == function->getMostRecentDecl() &&
         !(method && method->isVirtual()) && !isa<CXXConstructorDecl>(function) &&
         !function->isExternC() &&
         (hasMain || function->isInlined() || function->isTemplateInstantiation() ||
          !function->isExternallyVisible()) &&
         // With another of its name, a call might come to choose that one.
         function->getDeclContext()
             ->getRedeclContext()
             ->lookup(function->getDeclName())
             .isSingleResult();
}

// The program's own constructors and destructors may do anything, and a mutable member changes
// under const.
bool copiesOnlyData(QualType type) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record) return true;
  if (!record->hasDefinition() || record->isPolymorphic() || record->hasMutableFields())
    return false;
  if (!isUsers(record))
    return record->isInStdNamespace() && llvm::all_of(typeArguments(type), copiesOnlyData);
  return !record->hasUserDeclaredCopyConstructor() && !record->hasUserDeclaredDestructor() &&
         !record->getNumBases() && llvm::all_of(record->fields(), [](const FieldDecl *field) {
           return copiesOnlyData(field->getType());
         });
}

// The statements that run while a variable lives.
std::vector<const Stmt *> lifeOf(const VarDecl *variable, const Stmt *node,
                                 loops::Variables &variables) {
  if (isa<ParmVarDecl>(variable)) return {variables.function->getBody()};
  if (const auto *range = dyn_cast<CXXForRangeStmt>(node)) return {range->getBody()};
  const auto *block = dyn_cast_or_null<CompoundStmt>(variables.parentOf(node));
  if (!block || !cast<DeclStmt>(node)->isSingleDecl() || variable->isStaticLocal()) return {};
  return {std::next(llvm::find(block->body(), node)), block->body_end()};
}

// Such a call runs whenever the loop is reached, so it cannot bring a new fault.
bool alwaysRuns(const Expr *call, const Stmt *loop, const nests::Nest &nest,
                loops::Variables &variables) {
  const auto *counted = dyn_cast<ForStmt>(loop);
  const Stmt *node = call;
  for (const Stmt *parent; (parent = variables.parentOf(node)) != loop; node = parent) {
    const auto *binary = dyn_cast<BinaryOperator>(parent);
    if (!isa<Expr, DeclStmt, CompoundStmt>(parent) || isa<AbstractConditionalOperator>(parent) ||
        (binary && binary->isLogicalOp()))
      return false;
  }
  if (!counted || node == counted->getCond()) return counted;
  const nests::Loop &own = nest.loops[0];
  return node == counted->getBody() && own.isCanonical && !own.breaks && !own.continues &&
         nest.resolved((own.lasts[0] - own.start) * own.direction).constant().value_or(-1) >= 0;
}

// The variable at the left end of a chain of `<<`.
const VarDecl *streamOf(const Invocation &call) {
  if (call.operatorKind() != OO_LessLess || !call.isLibrary()) return nullptr;
  const Expr *left = bare(call.object ? call.object : call.arguments[0]);
  std::optional<Invocation> earlier = Invocation::of(left);
  return earlier ? streamOf(*earlier) : variableOf(left);
}

} // namespace

void multiplyPowers(const Request &request) {
  constexpr size_t longestFactor = 40;
  Draft &draft = request.draft;
  anyNode(request.statement, [&](const Stmt *node) {
    std::optional<Invocation> call = Invocation::of(node);
    std::optional<int> exponent = call ? waste::smallExponentOf(*call) : std::nullopt;
    if (!call || !exponent || node->getBeginLoc().isMacroID()) return false;
    const Expr *base = call->arguments[0]->IgnoreImpCasts();
    string factor = isa<ArraySubscriptExpr>(base) ? draft.text(base) : draft.operand(base);
    if (factor.size() > longestFactor || !isRepeatable(base)) return false;
    if (!draft.context.hasSameUnqualifiedType(base->getType(), call->whole->getType()))
      factor = "(" + typeText(call->whole->getType().getCanonicalType(), draft) + ")" + factor;
    string product = factor;
    for (int i = 1; i < std::abs(*exponent); i++) product += " * " + factor;
    draft.replace(draft.span(node),
                  *exponent > 0 ? "(" + product + ")" : "(1 / (" + product + "))");
    draft.remark("Products may round differently from pow.");
    return false;
  });
}

void referToSource(const Request &request) {
  Draft &draft = request.draft;
  loops::Variables &variables = request.variables();
  if (!draft.context.getLangOpts().CPlusPlus)
    return draft.refuse("C has no references, and each use would change with a pointer");
  if (request.values.empty()) return draft.refuse("the variable's name is missing");
  std::vector<std::pair<const VarDecl *, const Stmt *>> found;
  for (const ParmVarDecl *parameter : request.function->parameters())
    if (plainName(parameter) == request.values[0]) found.emplace_back(parameter, nullptr);
  anyNode(request.statement, [&](const Stmt *node) {
    for (const waste::Copy &copy : waste::copiesIn(node, request.program, variables))
      if (copy.variable && !isa<ParmVarDecl>(copy.variable) &&
          plainName(copy.variable) == request.values[0])
        found.emplace_back(copy.variable, node);
    return false;
  });
  if (found.size() != 1)
    return draft.refuse("the function has no one copy called " + request.values[0]);
  auto [variable, node] = found[0];
  QualType type = variable->getType();
  if (type->isReferenceType() || !waste::isOnlyRead(variable, request.statement, variables) ||
      anyNode(request.statement,
              llvm::IsaPred<LambdaExpr, CoroutineBodyStmt, OMPExecutableDirective>))
    return draft.refuse(request.values[0] + " may be changed, captured or copied again");
  if (!copiesOnlyData(type))
    return draft.refuse("copying " + request.values[0] + " runs code of the program's");
  if (!node && !mayChangeSignature(request.function, draft))
    return draft.refuse("other declarations of the function would have to change");
  std::vector<const Stmt *> life = lifeOf(variable, node, variables);
  if (life.empty()) return draft.refuse("the declaration of " + request.values[0] + " does more");
  nests::Nest nest = readNest(request.program, request.function, life);
  auto hidesEffects = [](const nests::Obstacle &obstacle) {
    return obstacle.kind != nests::Obstacle::Exit;
  };
  if (llvm::any_of(nest.obstacles, hidesEffects) || waste::writesMemory(nest))
    return draft.refuse("it is right only if nothing changes the original while " +
                        request.values[0] + " lives");
  if (!type.isConstQualified())
    draft.insert(draft.span(SourceRange(variable->getBeginLoc())).begin, "const ");
  draft.insert(draft.span(SourceRange(variable->getLocation())).begin, "&");
}

void liftCall(const Request &request) {
  Draft &draft = request.draft;
  loops::Variables &variables = request.variables();
  const Stmt *loop = request.statement;
  const LangOptions &language = draft.context.getLangOpts();
  if (!language.C99 && !language.CPlusPlus)
    draft.refuse("C89 allows no declaration among statements");
  if (anyNode(request.function->getBody(), llvm::IsaPred<GotoStmt, SwitchStmt>))
    draft.refuse("a jump might pass the new variable");
  if (!request.standsInBlock()) return;
  unsigned line = request.number(0);
  std::optional<Invocation> found;
  anyNode(loop, [&](const Stmt *node) {
    std::optional<Invocation> call = Invocation::of(node);
    if (!call || draft.lineOf(call->whole->getExprLoc()) != line) return false;
    for (const waste::Repeat &repeat : waste::repeatsBy(*call, request.program, variables))
      if (repeat.kind == "legal" && repeat.loop == loop &&
          call->whole->getType()->isArithmeticType())
        found = call;
    return found.has_value();
  });
  if (!found) return draft.refuse("no call there is known to give the same number each time");
  // What the loop declares or sets is not yet there before it.
  bool needsLoop = anyNode(found->whole, [&](const Stmt *node) {
    const VarDecl *named = isa<DeclRefExpr>(node) ? variableOf(cast<Expr>(node)) : nullptr;
    return named &&
           (variables.changesIn(loop).contains(named) || anyNode(loop, [&](const Stmt *other) {
              return llvm::is_contained(variablesDeclaredBy(other), named);
            }));
  });
  if (needsLoop) return draft.refuse("the call names a variable of the loop");
  if (!alwaysRuns(found->whole, loop, readNest(request.program, request.function, loop), variables))
    return draft.refuse(
        "it is right only if the call may be made where the loop would not have made it");
  string name = draft.freshName((found->name().empty() ? "call" : found->name().str()) + "_result");
  unsigned start = draft.span(SourceRange(loop->getBeginLoc())).begin;
  draft.requireNoPragmaBefore(start);
  draft.requirePlain({start, draft.span(found->whole).end});
  draft.insertLines(start, "const " + typeText(found->whole->getType().getCanonicalType(), draft) +
                               " " + name + " = " + draft.text(found->whole) + ";");
  draft.replace(draft.span(found->whole), name);
}

// Anything else that the loop calls could see that the file is behind.
void bufferLines(const Request &request) {
  Draft &draft = request.draft;
  if (!request.standsInBlock()) return;
  const VarDecl *stream = nullptr;
  anyNode(request.statement, [&](const Stmt *node) {
    std::optional<Invocation> call = Invocation::of(node);
    const VarDecl *own = call ? streamOf(*call) : nullptr;
    if (!call || !own) return false;
    if (stream && own != stream) draft.refuse("the loop writes to several streams");
    stream = own;
    const auto *name = dyn_cast<DeclRefExpr>(bare(call->arguments.back()));
    if (name && shortName(name->getDecl()) == "std::endl") draft.replace(draft.span(name), "'\\n'");
    return false;
  });
  if (!stream || !stream->isLocalVarDecl() || libraryClass(stream->getType()) != "basic_ofstream")
    return draft.refuse("it is right only if nobody reads the output as it comes");
  for (const nests::Obstacle &obstacle :
       readNest(request.program, request.function, request.statement).obstacles)
    if (obstacle.kind != nests::Obstacle::OrderedCall ||
        !StringRef(obstacle.subject).ends_with("operator<<"))
      draft.refuse("it is right only if " + obstacle.subject +
                   " does not need the file to be up to date");
  Span loop = draft.statement(request.statement);
  draft.insert(loop.end,
               "\n" + draft.indentAt(loop.begin) + stream->getNameAsString() + ".flush();");
}

} // namespace parlance::patcher
