// Has the kernel read a file ahead of a loop that jumps about in it.
#include "instrumenter/pass/analysis/calls/library.h"
#include "instrumenter/patcher/transformations.h"

#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace parlance::patcher {
namespace {

using std::string;

// The descriptor or the stream; null if the call reads no file.
const Expr *fileOf(const Invocation &call) {
  if (!call.isLibrary() || call.arguments.size() < 3) return nullptr;
  if (call.name() == "fread") return call.arguments.back();
  return llvm::is_contained({"read", "pread", "pread64"}, call.name()) ? call.arguments[0]
                                                                       : nullptr;
}

bool variesIn(const VarDecl *variable, const Request &request) {
  return request.variables().changesIn(request.statement).contains(variable) ||
         anyNode(request.statement, [&](const Stmt *node) {
           return llvm::is_contained(variablesDeclaredBy(node), variable);
         });
}

// Before the first of the system's headers, since what comes earlier may choose their features.
void addHeaders(Draft &draft) {
  string source = draft.text(draft.whole());
  size_t first = ("\n" + source).find("\n#include <");
  if (first == string::npos) return draft.refuse("the file includes none of the system's headers");
  draft.requireWhole({0, unsigned(first)});
  string lines;
  for (string header : {"<fcntl.h>", "<sys/stat.h>"})
    if (source.find(header) == string::npos) lines += "#include " + header + "\n";
  if (!lines.empty()) draft.insert(first, lines);
}

} // namespace

// One call reads no further ahead than the kernel's own window.
void readAhead(const Request &request) {
  Draft &draft = request.draft;
  if (!draft.context.Idents.get("__USE_XOPEN2K").hasMacroDefinition() ||
      !(draft.context.getLangOpts().C99 || draft.context.getLangOpts().CPlusPlus))
    return draft.refuse("it needs C99 and posix_fadvise, which the unit's flags leave out");
  if (!request.standsInBlock()) return;
  const Expr *file = nullptr;
  anyNode(request.statement, [&](const Stmt *node) {
    std::optional<Invocation> call = Invocation::of(node);
    if (call && draft.lineOf(call->whole->getExprLoc()) == request.number(0)) file = fileOf(*call);
    return file != nullptr;
  });
  const VarDecl *variable = file && isa<DeclRefExpr>(bare(file)) ? variableOf(bare(file)) : nullptr;
  if (!variable || variesIn(variable, request))
    return draft.refuse("the loop does not read one file that a variable holds before it");
  string name = variable->getNameAsString();
  // A loop that is never entered may have no stream.
  bool isStream = variable->getType()->isPointerType();
  unsigned start = draft.span(SourceRange(request.statement->getBeginLoc())).begin;
  draft.requireNoPragmaBefore(start);
  addHeaders(draft);
  draft.insertLines(
      start, llvm::formatv("{{\n  struct stat {1};\n  if ({3}fstat({0}, &{1}) == 0)\n"
                           "    for (off_t {2} = 0; {2} < {1}.st_size; {2} += 1 << 17)\n"
                           "      posix_fadvise({0}, {2}, 1 << 17, POSIX_FADV_WILLNEED);\n}",
                           isStream ? "fileno(" + name + ")" : name, draft.freshName("file_status"),
                           draft.freshName("ahead"), isStream ? name + " && " : ""));
  draft.remark("The patch reads all of the file ahead, which pays only if that fits in memory.");
}

} // namespace parlance::patcher
