// Finds the plain structs among a unit's element types, and spells their members out.
#include "instrumenter/pass/analysis/arrays/layouts.h"

#include <clang/AST/DeclCXX.h>
#include <llvm/Support/Regex.h>

using namespace clang;

namespace parlance {
namespace {

constexpr size_t mostMembers = 256;

// Its named members are all that it holds.
bool isPlain(const RecordDecl *record) {
  if (!record || record->isInvalidDecl() || record->isUnion() || record->isDependentType() ||
      !isUsers(record))
    return false;
  const auto *withBases = dyn_cast<CXXRecordDecl>(record);
  if (withBases && (withBases->getNumBases() || withBases->isPolymorphic())) return false;
  return llvm::hasNItemsOrLess(record->fields(), mostMembers) &&
         llvm::all_of(record->fields(), [](const FieldDecl *field) {
           return field->getIdentifier() && !field->isInvalidDecl();
         });
}

// FieldDecl::getBitWidthValue takes different arguments in LLVM 19 and 22.
uint64_t bitWidthOf(const FieldDecl *field) {
  return field->getBitWidth()->EvaluateKnownConstInt(field->getASTContext()).getZExtValue();
}

std::string declare(QualType type, const std::string &declarator, const ASTContext &context) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  type.print(stream, context.getPrintingPolicy(), declarator);
  return text;
}

// Bounds that are names stay so, and other bounds become numbers.
std::string declareWithBounds(const FieldDecl *field, const Spelling &spelling) {
  static const llvm::Regex namedBounds("^[A-Za-z0-9_]+(\\[[A-Za-z0-9_:]*\\])+$");
  QualType element = field->getType();
  while (const auto *array = dyn_cast<ArrayType>(element.getTypePtr()))
    element = array->getElementType();
  std::string written = spelling.expansion.flatten(spelling.span(
      SourceRange(field->getLocation(), field->DeclaratorDecl::getSourceRange().getEnd())));
  return namedBounds.match(written)
             ? declare(element, written, spelling.context)
             : declare(field->getType(), field->getNameAsString(), spelling.context);
}

// Empty unless it can be given without an expression of the source, which no binary is to hold.
std::string declarationOf(const FieldDecl *field, const Spelling &spelling) {
  static const llvm::Regex expression("[\"']|typeof|decltype|\\((unnamed|anonymous|lambda)");
  static const llvm::Regex number("^[{ ]*(-?[0-9.][0-9A-Za-z.]*|true|false|nullptr)?[ }]*$");
  std::string text = declareWithBounds(field, spelling);
  if (expression.match(text)) return "";
  if (field->isBitField()) text += " : " + std::to_string(bitWidthOf(field));
  if (!field->hasInClassInitializer()) return text;
  const Expr *initializer = field->getInClassInitializer();
  std::string value = initializer ? spelling.text(initializer) : "";
  if (value.empty() || !number.match(value)) return "";
  return text + (field->getInClassInitStyle() == ICIS_CopyInit ? " = " : "") + value;
}

Layout layoutOf(const RecordDecl *record, const TypeKey &key, const Spelling &spelling) {
  Layout layout{{key.first, key.second}, record->getIdentifier() != nullptr, {}};
  for (const FieldDecl *field : record->fields())
    layout.members.push_back({field->getNameAsString(), declarationOf(field, spelling),
                              spelling.context.getFieldOffset(field) / 8,
                              field->isBitField() ? llvm::divideCeil(bitWidthOf(field), 8)
                                                  : spelling.sizeOf(field->getType())});
  return layout;
}

} // namespace

std::vector<Layout> layoutsOf(std::set<TypeKey> wanted, const Spelling &spelling) {
  const ASTContext &context = spelling.context;
  std::vector<Layout> layouts;
  // By index, since asking about a type may add others.
  for (size_t i = 0; i < context.getTypes().size() && !wanted.empty(); i++) {
    const auto *type = dyn_cast<RecordType>(context.getTypes()[i]);
    const RecordDecl *record = type ? type->getDecl()->getDefinition() : nullptr;
    if (!isPlain(record)) continue;
    TypeKey key{spelling.typeName({type, 0}), 0};
    auto named = wanted.lower_bound(key);
    if (named == wanted.end() || named->first != key.first) continue;
    key.second = spelling.sizeOf({type, 0});
    if (wanted.erase(key)) layouts.push_back(layoutOf(record, key, spelling));
  }
  return layouts;
}

} // namespace parlance
