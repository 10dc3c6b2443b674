// Spells the call of the clone, and finds a place for its declaration.
#include "instrumenter/pass/planners/copies/forwarding.h"

#include "instrumenter/pass/source/dialect.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace parlance {
namespace {

// Those after one without a name are deduced, or have defaults.
std::string templateArgumentsOf(const FunctionDecl *written) {
  const FunctionTemplateDecl *pattern = written->getDescribedFunctionTemplate();
  if (!pattern) return "";
  std::string list;
  for (const NamedDecl *parameter : *pattern->getTemplateParameters()) {
    if (parameter->isImplicit() || parameter->getName().empty()) break;
    list += (list.empty() ? "" : ",") + parameter->getName().str();
    if (parameter->isParameterPack()) return "<" + list + "...>";
  }
  return "<" + list + ">";
}

// Before the attributes and the linkage that lead a declaration, which are outside its range.
unsigned placeBefore(unsigned declaration, const Expansion &expansion) {
  StringRef text = expansion.textToParse();
  unsigned first = declaration;
  for (unsigned at = declaration; at-- > 0;) {
    if (llvm::isSpace(text[at])) continue;
    if (StringRef(";{}").contains(text[at]) ||
        text.drop_front(expansion.lineAt(at).begin).ltrim(" \t").starts_with("#"))
      break;
    if (text[at] == '"') at = text.rfind('"', at);
    first = at;
  }
  return first;
}

} // namespace

std::optional<ClonePlan::Forwarding> planForwarding(const FunctionDecl *function,
                                                    const FunctionDecl *written,
                                                    const ClonePlan &clonePlan,
                                                    const Spelling &spelling) {
  const auto *method = dyn_cast<CXXMethodDecl>(function);
  bool isCopiedUnseen = llvm::all_of(function->parameters(), [&](const ParmVarDecl *parameter) {
    QualType type = parameter->getType();
    return type->isReferenceType() || type.isTriviallyCopyableType(spelling.context);
  });
  if (!isCopiedUnseen || (method && method->getRefQualifier() == RQ_RValue) ||
      written->getDeclaredReturnType()->getContainedDeducedType())
    return {};
  ClonePlan::Forwarding forwarding{templateArgumentsOf(written)};
  forwarding.hasResult = spelling.expansion.isCxx() || !function->getReturnType()->isVoidType();
  for (const ParmVarDecl *parameter : written->parameters()) {
    std::string name = parameter->getName().str();
    if (name.empty() || parameter->isParameterPack()) return {};
    forwarding.arguments += "," + (cxxStandard(spelling.expansion) >= 201103
                                       ? "static_cast<decltype(" + name + ")&&>(" + name + ")"
                                       : name);
  }
  if (clonePlan.headers.size() > 1 || written->getLexicalDeclContext()->isRecord())
    return forwarding;
  unsigned begin = clonePlan.headers.front().whole.begin;
  forwarding.declaration = {begin, spelling.offset(written->getBody()->getBeginLoc())};
  forwarding.declaredAt = placeBefore(begin, spelling.expansion);
  // A default argument may be given only once.
  if (spelling.expansion.text().slice(begin, forwarding.declaration.end).contains('=')) return {};
  return forwarding;
}

} // namespace parlance
