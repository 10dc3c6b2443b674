// Checks a function's declarations and body, and finds the tokens that its clone must change.
#include "instrumenter/pass/planners/copies/cloning.h"

#include "instrumenter/pass/analysis/dataflow/effects.h"
#include "instrumenter/pass/planners/copies/forwarding.h"
#include "instrumenter/pass/planners/copies/repetition.h"
#include "instrumenter/pass/source/dialect.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/CharInfo.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace parlance {
namespace {

// A check costs a larger function little, and keeps its counts exact while it is seldom called.
constexpr unsigned mostNodesOfBounded = 200;

// Clang drops the attributes that only gcc knows, so the text has to be read.
bool hasOnlyHarmlessAttributes(StringRef header) {
  if (header.contains("[[gnu") || header.contains("[[clang") || header.contains("asm"))
    return false;
  for (size_t at = 0; (at = header.find("__attribute", at)) != StringRef::npos; at++) {
    StringRef list = header.drop_front(at).split('(').second.split("))").first;
    for (StringRef name : llvm::split(list, ','))
      if (!llvm::is_contained({"always_inline", "noinline", "unused", "hot", "cold", "pure",
                               "const", "nothrow", "warn_unused_result", "visibility"},
                              name.ltrim("( ").split('(').first.trim("_ ")))
        return false;
  }
  return true;
}

bool isHarmless(const Attr *attribute) {
  return isa<AlwaysInlineAttr, NoInlineAttr, UnusedAttr, HotAttr, ColdAttr, PureAttr, ConstAttr,
             NoThrowAttr, WarnUnusedResultAttr, VisibilityAttr>(attribute);
}

// Another unit would have to make the clone, and knows nothing of it.
bool isInstantiatedElsewhere(const FunctionDecl *function) {
  for (const DeclContext *outer = function; outer; outer = outer->getParent())
    if (const auto *record = dyn_cast<CXXRecordDecl>(outer);
        record && record->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDeclaration)
      return true;
  return false;
}

bool canBeInterposed(const FunctionDecl *function, const Expansion &expansion) {
  return expansion.predefines("__PIC__") && !expansion.predefines("__PIE__") &&
         function->isExternallyVisible() && !function->isInlined() &&
         !function->isTemplateInstantiation() && function->getVisibility() == DefaultVisibility;
}

// A friend that is defined in its class brings its clone in with it.
bool needsFriendship(const FunctionDecl *function) {
  auto isFriend = [](const Decl *declaration) {
    return declaration->getFriendObjectKind() != Decl::FOK_None;
  };
  if (const FunctionTemplateDecl *pattern = function->getPrimaryTemplate())
    return llvm::any_of(pattern->redecls(), isFriend);
  return function->getFirstDecl() != function->getMostRecentDecl() &&
         llvm::any_of(function->redecls(), isFriend);
}

bool isOrdinary(const FunctionDecl *function, const Expansion &expansion) {
  const auto *method = dyn_cast<CXXMethodDecl>(function);
  if (method && (method->isVirtual() || method->getParent()->isLambda() ||
                 method->isExplicitObjectMemberFunction() ||
                 isa<CXXConstructorDecl, CXXDestructorDecl, CXXConversionDecl>(method)))
    return false;
  return function->hasWrittenPrototype() && !function->isVariadic() && !function->getBuiltinID() &&
         !function->isMain() && !function->getParentFunctionOrMethod() &&
         function->getTemplateSpecializationKind() != TSK_ExplicitSpecialization &&
         !(function->isConstexpr() && cxxStandard(expansion) < 201402) &&
         llvm::all_of(function->getMostRecentDecl()->attrs(), isHarmless) &&
         !isInstantiatedElsewhere(function) && !needsFriendship(function) &&
         !expansion.setsOptimization();
}

// Where the header has an attribute, with its arguments.
std::vector<Span> findAttribute(StringRef name, Span header, StringRef text) {
  std::vector<Span> found;
  text = text.take_front(header.end);
  for (size_t at = header.begin; (at = text.find("__attribute", at)) != StringRef::npos; at++) {
    size_t word = text.take_front(text.find("))", at)).find(name, at);
    if (word == StringRef::npos) continue;
    Span span{unsigned(word), unsigned(text.find_first_not_of('_', word + name.size()))};
    while (text[span.begin - 1] == '_') span.begin--;
    if (text.drop_front(span.end).ltrim().starts_with("(")) span.end = text.find(')', word) + 1;
    found.push_back(span);
  }
  return found;
}

std::optional<ClonePlan::Header> headerOf(const FunctionDecl *declaration,
                                          const Spelling &spelling) {
  const Expansion &expansion = spelling.expansion;
  StringRef text = expansion.text();
  ClonePlan::Header header;
  header.whole = spelling.span(declaration->getSourceRange());
  header.specifiers = spelling.offset(declaration->getInnerLocStart());
  header.name = spelling.span(declaration->getNameInfo().getSourceRange());
  FunctionTypeLoc type = declaration->getFunctionTypeLoc();
  if (header.whole.empty() || header.name.empty() || !type || !declaration->hasWrittenPrototype() ||
      declaration->getLexicalDeclContext()->isFunctionOrMethod())
    return {};
  if (const FunctionTemplateDecl *pattern = declaration->getDescribedFunctionTemplate())
    if (unsigned start = spelling.offset(pattern->getBeginLoc()))
      header.whole.begin = std::min(header.whole.begin, start);
  unsigned opening = spelling.offset(type.getLParenLoc());
  header.hasParameters = declaration->getNumParams();
  header.opening = {opening,
                    header.hasParameters ? opening + 1 : spelling.offset(type.getRParenLoc())};
  unsigned end = header.whole.end;
  if (declaration->doesThisDeclarationHaveABody()) {
    end = spelling.offset(declaration->getBody()->getBeginLoc());
  } else {
    header.whole.end = expansion.skipBlanks(end) + 1;
    if (text[header.whole.end - 1] != ';') return {};
  }
  // It must declare this function alone, and no type.
  StringRef specifiers = text.slice(header.specifiers, header.name.begin);
  if (opening != expansion.skipBlanks(header.name.end) || specifiers.contains('{') ||
      (specifiers.contains(',') && !specifiers.contains('<')) ||
      !hasOnlyHarmlessAttributes(text.slice(header.whole.begin, end)))
    return {};
  header.visibility = findAttribute("visibility", {header.whole.begin, end}, text);
  header.alwaysInline = findAttribute("always_inline", {header.whole.begin, end}, text);
  header.added =
      expansion.isCxx() ? declaration->isInlineSpecified() ? "" : "inline " : "static __inline__ ";
  for (StringRef rest = expansion.isCxx() ? "" : specifiers; !rest.empty();) {
    StringRef word = rest.take_while([](char c) { return isAsciiIdentifierContinue(c); });
    unsigned at = rest.data() - text.data();
    if (llvm::is_contained({"static", "extern", "inline"}, word.trim('_')))
      header.dropped.push_back({at, at + unsigned(word.size())});
    rest = rest.substr(word.size() + 1);
  }
  return header;
}

// `__func__` must go on giving the original's name.
bool keepsName(const PredefinedExpr *name, const FunctionDecl *function, const Spelling &spelling,
               ClonePlan &clonePlan) {
  bool pretty = name->getIdentKind() == PredefinedIdentKind::PrettyFunction;
  bool fromClang = spelling.expansion.isFromClang();
  if (!name->getFunctionName() || spelling.span(name).empty() ||
      (pretty && (fromClang ? function->isTemplateInstantiation() : spelling.expansion.isCxx())) ||
      (!pretty && !function->getIdentifier()))
    return false;
  StringRef value =
      pretty && fromClang ? name->getFunctionName()->getString() : function->getName();
  clonePlan.literals[spelling.span(name)] = "\"" + value.str() + "\"";
  return !value.contains('"') && !value.contains('\\');
}

bool dependsOnFrame(const Stmt *node) {
  std::optional<Invocation> call = Invocation::of(node);
  StringRef name = call ? call->name() : "";
  return name.ends_with("_address") || name.contains("alloca") || name.ends_with("setjmp") ||
         name.ends_with("getcontext") || name == "vfork" || name.starts_with("backtrace");
}

// Whether the text means the same in a function of another name and frame.
bool canMove(const Stmt *node, const FunctionDecl *function, const Spelling &spelling,
             ClonePlan &clonePlan) {
  clonePlan.nodes += !isa<ImplicitCastExpr, ParenExpr>(node);
  clonePlan.isBounded &= !isa<LabelStmt>(node) && (!isLoop(node) || isBoundedLoop(node, spelling));
  const auto *attributed = dyn_cast<AttributedStmt>(node);
  if (isa<SourceLocExpr>(node) ||
      (attributed && hasSpecificAttr<MustTailAttr>(attributed->getAttrs())))
    return false;
  if (const auto *directive = dyn_cast<OMPExecutableDirective>(node))
    return canMove(directive->getRawStmt(), function, spelling, clonePlan);
  if (const auto *name = dyn_cast<PredefinedExpr>(node))
    return keepsName(name, function, spelling, clonePlan);
  if (const auto *omitted = dyn_cast<CXXDefaultArgExpr>(node))
    return !omitted->hasRewrittenInit() &&
           canMove(omitted->getExpr(), function, spelling, clonePlan);
  if (dependsOnFrame(node)) return false;
  return llvm::all_of(node->children(), [&](const Stmt *child) {
    return !child || canMove(child, function, spelling, clonePlan);
  });
}

// A clone has the default arguments of the first declaration only.
bool takesLateDefault(const Invocation &call) {
  return llvm::any_of(llvm::enumerate(call.arguments), [&](const auto &argument) {
    return isa<CXXDefaultArgExpr>(argument.value()) &&
           !call.callee->getFirstDecl()->getParamDecl(argument.index())->hasDefaultArg();
  });
}

std::optional<Redirection> redirectNamed(const Invocation &call, const Spelling &spelling) {
  const Expr *callee = cast<CallExpr>(call.whole)->getCallee()->IgnoreImpCasts();
  const auto *name = dyn_cast<DeclRefExpr>(callee);
  const auto *member = dyn_cast<MemberExpr>(callee);
  // A using-declaration would not bring the clone along.
  if ((!name && !member) ||
      isa<UsingShadowDecl>(name ? name->getFoundDecl() : member->getFoundDecl().getDecl()))
    return {};
  Span written =
      spelling.span((name ? name->getNameInfo() : member->getMemberNameInfo()).getSourceRange());
  unsigned opening = spelling.expansion.skipBlanks(spelling.span(callee).end);
  if (written.empty() || spelling.expansion.text()[opening] != '(' ||
      spelling.expansion.text().drop_front(spelling.span(call.whole).end - 1).front() != ')' ||
      spelling.expansion.text().slice(opening, spelling.span(call.whole).end).contains("..."))
    return {};
  Redirection change;
  change.tokens[written] = "@";
  change.tokens[{opening, opening + 1}] = call.writtenArguments().empty() ? "($" : "($,";
  return change;
}

std::optional<Redirection> redirectOperator(const Invocation &call, const Spelling &spelling) {
  const auto *operation = cast<CXXOperatorCallExpr>(call.whole);
  const auto *name = dyn_cast<DeclRefExpr>(operation->getCallee()->IgnoreImpCasts());
  StringRef text = spelling.expansion.text();
  StringRef symbol = getOperatorSpelling(call.operatorKind());
  bool encloses = call.operatorKind() == OO_Call || call.operatorKind() == OO_Subscript;
  bool infix = operation->isInfixBinaryOp() &&
               !llvm::is_contained({OO_PlusPlus, OO_MinusMinus, OO_Comma, OO_AmpAmp, OO_PipePipe,
                                    OO_ArrowStar, OO_LessLess, OO_GreaterGreater, OO_Spaceship},
                                   call.operatorKind());
  Span whole = spelling.span(call.whole), left = spelling.span(operation->getArg(0));
  if (!name || isa<UsingShadowDecl>(name->getFoundDecl()) || left.empty() || !(encloses || infix))
    return {};
  if (encloses) symbol = symbol.take_front();
  unsigned at = spelling.expansion.skipBlanks(left.end);
  StringRef rest = text.slice(at, whole.end);
  if (!rest.starts_with(symbol) || rest.contains("...") ||
      (call.operatorKind() == OO_Subscript && (rest.contains(',') || !rest.ends_with("]"))))
    return {};
  Redirection change;
  change.before = call.object ? "(" : "@($,";
  change.tokens[{at, at + unsigned(symbol.size())}] = !call.object                      ? ","
                                                      : call.writtenArguments().empty() ? ").@($"
                                                                                        : ").@($,";
  if (encloses)
    change.tokens[{whole.end - 1, whole.end}] = ")";
  else
    change.after = ")";
  return change;
}

} // namespace

// Without optimisation, the user may want to stop in the function by its name.
bool wantsRedirections(const Expansion &expansion) {
  return expansion.predefines("__OPTIMIZE__") && !expansion.predefines("__OPTIMIZE_SIZE__") &&
         !expansion.predefines("__NO_INLINE__");
}

bool canForceInlining(const FunctionDecl *function, const FunctionDecl *definition,
                      const Spelling &spelling) {
  const Expansion &expansion = spelling.expansion;
  const FunctionDecl *latest = definition->getMostRecentDecl();
  return llvm::all_of(latest->attrs(), isHarmless) && !latest->hasAttr<NoInlineAttr>() &&
         !latest->hasAttr<ColdAttr>() && !definition->isVariadic() &&
         !expansion.setsOptimization() && !expansion.setsTargets() &&
         hasOnlyHarmlessAttributes(
             expansion.text().slice(spelling.offset(definition->getBeginLoc()),
                                    spelling.offset(definition->getBody()->getBeginLoc()))) &&
         !anyNode(function->getBody(), dependsOnFrame);
}

std::optional<ClonePlan> planClone(const FunctionDecl *function, const Spelling &spelling) {
  ClonePlan clonePlan;
  clonePlan.isBounded = true;
  if (!isa<CompoundStmt>(function->getBody()) || !isOrdinary(function, spelling.expansion) ||
      !canRepeatFunction(function) || !canMove(function->getBody(), function, spelling, clonePlan))
    return {};
  const FunctionDecl *definition = function->getTemplateInstantiationPattern();
  definition = definition ? definition->getDefinition() : function;
  if (!definition) return {};
  for (const FunctionDecl *declaration : {definition->getFirstDecl(), definition}) {
    std::optional<ClonePlan::Header> header = headerOf(declaration, spelling);
    if (!header) return {};
    clonePlan.headers.push_back(*header);
    if (declaration == definition) break;
  }
  clonePlan.name = function->getIdentifier() ? function->getNameAsString() : "operator";
  clonePlan.isExported = function->isExternallyVisible() && spelling.expansion.isCxx();
  clonePlan.isBounded &= clonePlan.nodes <= mostNodesOfBounded;
  const FunctionDecl *latest = function->getMostRecentDecl();
  clonePlan.standsIn = !canBeInterposed(function, spelling.expansion) &&
                       !latest->hasAttr<NoInlineAttr>() && !latest->hasAttr<ColdAttr>();
  clonePlan.forwarding = planForwarding(function, definition, clonePlan, spelling);
  return clonePlan;
}

std::optional<Redirection> redirect(const Invocation &call, const Spelling &spelling) {
  if (!isa<CallExpr>(call.whole) || isa<UserDefinedLiteral>(call.whole) ||
      spelling.span(call.whole).empty() || call.arguments.size() != call.callee->getNumParams() ||
      takesLateDefault(call))
    return {};
  return isa<CXXOperatorCallExpr>(call.whole) ? redirectOperator(call, spelling)
                                              : redirectNamed(call, spelling);
}

} // namespace parlance
