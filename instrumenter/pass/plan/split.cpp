// Shares a combined directive's clauses out, by one table.
#include "instrumenter/pass/plan/split.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace parlance {
namespace {

enum class Goes { Outer, Inner, Nowhere, Unknown };

struct Clause {
  StringRef name, operand;
  std::string text() const { return " " + name.str() + operand.str(); }
};

Goes destinationOf(const Clause &clause, bool simd) {
  StringRef operand = clause.operand.ltrim("( ");
  // The plain compile has checked `default(none)`, and `for` may name more than it had to list.
  if (clause.name == "default")
    return operand.starts_with("none") || operand.starts_with("shared") ? Goes::Nowhere
                                                                        : Goes::Unknown;
  if (clause.name == "if") return simd ? Goes::Unknown : Goes::Outer;
  if (clause.name == "reduction" && (operand.starts_with("task,") || operand.starts_with("task ") ||
                                     operand.starts_with("inscan")))
    return Goes::Unknown;
  static const StringRef outer[] = {"num_threads", "shared", "copyin", "proc_bind"};
  static const StringRef inner[] = {
      "private", "firstprivate", "lastprivate", "reduction", "linear",  "schedule",   "collapse",
      "ordered", "order",        "safelen",     "simdlen",   "aligned", "nontemporal"};
  if (llvm::is_contained(outer, clause.name)) return Goes::Outer;
  return llvm::is_contained(inner, clause.name) ? Goes::Inner : Goes::Unknown;
}

std::optional<std::vector<Clause>> readClauses(StringRef text) {
  std::vector<Clause> clauses;
  while (!(text = text.ltrim(" \t\r,")).empty()) {
    StringRef name = text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    text = text.drop_front(name.size()).ltrim();
    size_t end = 0;
    for (int depth = 0; end < text.size() && (depth || (!end && text[0] == '(')); end++)
      depth += (text[end] == '(') - (text[end] == ')');
    if (name.empty() || text.take_front(end).find_first_of("\"'") != StringRef::npos) return {};
    clauses.push_back({name, text.take_front(end)});
    text = text.drop_front(end);
  }
  return clauses;
}

} // namespace

std::optional<Split> splitParallelLoop(const OMPLoopDirective *directive,
                                       const Spelling &spelling) {
  Span line = spelling.expansion.lineAt(spelling.offset(directive->getBeginLoc()));
  line.begin = spelling.expansion.skipBlanks(line.begin);
  bool simd = isa<OMPParallelForSimdDirective>(directive);
  auto clauses = readClauses(spelling.expansion.text().slice(line.begin, line.end).drop_front());
  size_t words = simd ? 5 : 4; // pragma omp parallel for [simd]
  if (!clauses || clauses->size() < words) return {};
  Split split{line, "#pragma omp parallel", simd ? "#pragma omp for simd" : "#pragma omp for"};
  for (const Clause &clause : llvm::drop_begin(*clauses, words)) {
    Goes goes = destinationOf(clause, simd);
    if (goes == Goes::Unknown) return {};
    if (goes != Goes::Nowhere) (goes == Goes::Outer ? split.outer : split.inner) += clause.text();
  }
  split.inner += " nowait";
  return split;
}

} // namespace parlance
