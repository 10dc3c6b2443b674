// Orders edits so that wraps nest, and keeps added code off the lines of directives.
#include "instrumenter/pass/emit/edits.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>

namespace parlance {

void substitute(std::string &text, llvm::StringRef word, llvm::StringRef replacement) {
  llvm::SmallVector<llvm::StringRef> parts;
  llvm::StringRef(text).split(parts, word);
  text = llvm::join(parts, replacement);
}

void Edits::follow(Span declaration, std::string text) {
  edits.push_back({declaration.end, Edit::Follows, 0, {}, edits.size(), std::move(text)});
}

void Edits::wrap(Span span, Layer layer, std::string before, std::string after) {
  edits.push_back({span.begin, Edit::Opens, span.end, layer, edits.size(), std::move(before)});
  edits.push_back({span.end, Edit::Closes, span.begin, layer, edits.size(), std::move(after)});
}

void Edits::insert(unsigned offset, std::string text) {
  edits.push_back({offset, Edit::Stands, offset, {}, edits.size(), std::move(text)});
}

// More braces would stop gcc from building a returned local in place. But some pragmas, and
// declarations of labels, must come first in their block.
void Edits::enclose(Span body, Layer layer, std::string first, std::string last) {
  llvm::StringRef text = expansion.text().drop_front(expansion.skipBlanks(body.begin + 1));
  if (!expansion.isCxx() || text.starts_with("__label__") ||
      (text.starts_with("#pragma") && !text.starts_with("#pragma omp")))
    return wrap(body, layer, "{" + first, last + "}");
  edits.push_back({body.begin + 1, Edit::Leads, 0, {}, edits.size(), std::move(first)});
  edits.push_back({body.end - 1, Edit::Trails, 0, {}, edits.size(), std::move(last)});
}

void Edits::replace(Span span, std::string text) {
  edits.push_back({span.begin, Edit::Replaces, span.end, {}, edits.size(), std::move(text)});
}

bool Edits::precedes(const Edit &a, const Edit &b) {
  if (a.offset != b.offset || a.kind != b.kind)
    return std::tie(a.offset, a.kind) < std::tie(b.offset, b.kind);
  if (a.otherEnd != b.otherEnd) return a.otherEnd > b.otherEnd;
  auto first = std::tie(a.layer, a.serial), second = std::tie(b.layer, b.serial);
  return a.kind == Edit::Closes ? second < first : first < second;
}

std::string Edits::apply(Span span) const {
  std::vector<Edit> all;
  llvm::copy_if(edits, std::back_inserter(all),
                [&](const Edit &edit) { return span.holds({edit.offset, edit.offset}); });
  auto next = llvm::partition_point(
      expansion.replacements(), [&](const auto &each) { return each.first.begin < span.begin; });
  for (; next != expansion.replacements().end() && span.holds(next->first); ++next)
    all.push_back(
        {next->first.begin, Edit::Replaces, next->first.end, {}, all.size(), next->second});
  std::sort(all.begin(), all.end(), precedes);

  llvm::StringRef text = expansion.text();
  std::string result;
  unsigned copied = span.begin;
  for (auto edit = all.begin(); edit != all.end();) {
    unsigned offset = edit->offset;
    std::string added;
    for (; edit != all.end() && edit->offset == offset && edit->kind != Edit::Replaces; ++edit)
      added += edit->text;
    if (offset > copied) result += text.slice(copied, offset);
    copied = std::max(copied, offset);
    if (!added.empty()) {
      unsigned lineStart = expansion.skipBlanks(expansion.lineAt(offset).begin);
      bool afterPragma = lineStart < offset && expansion.isPragmaAt(lineStart);
      result += (afterPragma ? expansion.marker(offset) : " ") + added;
      if (expansion.isPragmaAt(offset)) result += expansion.marker(offset);
    }
    if (edit != all.end() && edit->offset == offset) {
      result += edit->text;
      copied = (edit++)->otherEnd;
    }
  }
  return result + text.slice(copied, span.end).str();
}

} // namespace parlance
