// Answers questions about places in the preprocessed text.
#include "instrumenter/pass/source/expansion.h"

#include <llvm/ADT/StringExtras.h>

using llvm::StringRef;

namespace parlance {
namespace {

bool appliesToNextLoop(StringRef pragma) {
  StringRef words = pragma.drop_front(sizeof "#pragma" - 1).ltrim();
  static const char *const prefixes[] = {
      "GCC unroll", "GCC ivdep", "GCC novector", "GCC nounroll", "clang loop", "unroll",
      "nounroll",   "omp simd",  "omp for simd", "omp loop",     "acc ",       "ivdep"};
  return llvm::any_of(prefixes, [&](StringRef prefix) { return words.starts_with(prefix); }) ||
         (words.starts_with("omp ") && words.contains(" simd"));
}

} // namespace

StringRef Expansion::predefined(StringRef name) const {
  auto found = predefined_.find(name);
  return found == predefined_.end() ? StringRef() : StringRef(found->second);
}

std::vector<std::string> Expansion::survivingMacros() const {
  std::vector<std::string> names;
  for (const auto &word : userWords_)
    if (everMacros_.contains(word.getKey())) names.push_back(word.getKey().str());
  return names;
}

std::string Expansion::marker(unsigned offset) const {
  Position at = lines_.position(offset);
  return "\n# " + std::to_string(at.line) + " " + quotedFiles_[at.file] + "\n";
}

std::string Expansion::flatten(Span span) const {
  std::string flat;
  for (StringRef line : llvm::split(text().slice(span.begin, span.end), '\n'))
    if (!line.ltrim().starts_with("#")) flat += (flat.empty() ? "" : " ") + line.trim().str();
  return flat;
}

Span Expansion::lineAt(unsigned offset) const {
  size_t before = text().rfind('\n', offset);
  size_t end = std::min(text().find('\n', offset), text().size());
  return {before == StringRef::npos ? 0 : unsigned(before + 1), unsigned(end)};
}

bool Expansion::isPragmaAt(unsigned offset) const {
  return text().drop_front(offset).starts_with("#pragma");
}

unsigned Expansion::skipBlanks(unsigned offset) const {
  while (offset < text_.size()) {
    if (text_[offset] == '#' && !isPragmaAt(offset))
      offset = lineAt(offset).end;
    else if (llvm::isSpace(text_[offset]))
      offset++;
    else
      break;
  }
  return offset;
}

unsigned Expansion::startOfLoopPragmas(unsigned offset) const {
  Span line = lineAt(offset);
  if (!text().slice(line.begin, offset).trim().empty()) return offset;
  while (line.begin > 0) {
    line = lineAt(line.begin - 1);
    StringRef words = text().slice(line.begin, line.end).ltrim();
    bool isPragma = words.starts_with("#pragma");
    if (isPragma && appliesToNextLoop(words))
      offset = line.end - words.size();
    else if (isPragma || !(words.empty() || words.starts_with("#")))
      break;
  }
  return offset;
}

} // namespace parlance
