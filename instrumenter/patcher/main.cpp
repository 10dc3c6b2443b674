// Turns a transformation into a patch, or refuses it.
//
//   parlance-patcher FILE ROOT TRANSFORMATION [@PLACE | VALUE]... {-- FOLDER UNIT [FLAG...]}...
//
// The first unit includes FILE, and each is compiled in its FOLDER. A place in FILE is `LINE`, or
// `LINE.N` for the loop or directive that has N others of its kind before it on that line, or
// `LINE:NAME` for an array. It prints a line of remarks and then the patch, whose paths start from
// ROOT if all its files are below that. A refusal is one line of standard error, with status 1.
#include "instrumenter/pass/source/dialect.h"
#include "instrumenter/patcher/data/layouts.h"
#include "instrumenter/patcher/transformations.h"

#include <clang/Basic/SourceManager.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/thread.h>

using namespace clang;

namespace parlance::patcher {

unsigned Request::number(size_t index) const {
  constexpr unsigned largest = 1 << 24;
  unsigned value = 0;
  if (index < values.size() && !StringRef(values[index]).getAsInteger(10, value) && value &&
      value <= largest)
    return value;
  draft.refuse("its value " + std::to_string(index + 1) + " must be a whole number from 1 on");
  return 1;
}

namespace {

struct Transformation {
  const char *name;
  enum { Loop, LoopOrDirective, Arrays, EachArray, Function } takes;
  void (*make)(const Request &);
  // In place of that, if there is none or the array has rows.
  void (*makeEverywhere)(const Survey &, const Subjects &) = nullptr;
};

constexpr Transformation transformations[] = {
    {"swap", Transformation::Loop, swapLoops},
    {"tile", Transformation::Loop, tileLoops},
    {"fuse", Transformation::Loop, fuseLoops},
    {"parallelise", Transformation::Loop, parallelise},
    {"schedule", Transformation::LoopOrDirective, changeSchedule},
    {"reduce", Transformation::LoopOrDirective, reduceUpdates},
    {"hoist", Transformation::EachArray, hoistAllocations},
    {"touch", Transformation::Arrays, touchInParallel},
    {"pad", Transformation::Arrays, padArrays, lengthenRows},
    {"join", Transformation::Arrays, nullptr, joinRows},
    {"split", Transformation::Arrays, nullptr, splitStruct},
    {"align", Transformation::Loop, alignVariables},
    {"vectorise", Transformation::Loop, vectorise},
    {"multiply", Transformation::Function, multiplyPowers},
    {"refer", Transformation::Function, referToSource},
    {"lift", Transformation::Loop, liftCall},
    {"buffer", Transformation::Loop, bufferLines},
    {"prefetch", Transformation::Loop, readAhead}};

struct Job {
  std::string file, root;
  std::vector<Unit> units;
  const Transformation *transformation = nullptr;
  std::vector<std::string> places, values;
};

[[noreturn]] void giveUp(const llvm::Twine &reason) {
  llvm::errs() << reason << "\n";
  std::_Exit(1);
}

Job readJob(llvm::ArrayRef<char *> words) {
  const auto *divider = llvm::find(words, StringRef("--"));
  if (divider - words.begin() < 4 || words.end() - divider < 3)
    giveUp("it needs a transformation and a place");
  Job job{realPath(".", words[0]), realPath(".", words[1])};
  for (const auto *next = divider; words.end() - next >= 3;) {
    const auto *end = std::find(next + 3, words.end(), StringRef("--"));
    job.units.push_back({realPath(".", next[1]), next[2], {next + 3, end}});
    next = end;
  }
  for (const Transformation &known : transformations)
    if (StringRef(words[2]) == known.name) job.transformation = &known;
  if (!job.transformation) giveUp("there is no transformation '" + StringRef(words[2]) + "'");
  for (StringRef word : llvm::make_range(words.begin() + 3, divider))
    (word.consume_front("@") ? job.places : job.values).push_back(word.str());
  if (job.places.empty()) giveUp("it needs a transformation and a place");
  return job;
}

const Stmt *statementAt(const Job &job, const FunctionDecl *function, const Draft &draft) {
  auto [lineText, othersText] = StringRef(job.places[0]).split('.');
  unsigned line = 0, others = 0;
  lineText.getAsInteger(10, line);
  othersText.getAsInteger(10, others);
  const Stmt *found = nullptr;
  anyNode(function->getBody(), [&](const Stmt *node) {
    bool fits = loops::loopIn(node) == node || (isa<OMPExecutableDirective>(node) &&
                                                job.transformation->takes != Transformation::Loop);
    if (fits && draft.lineOf(node->getBeginLoc()) == line && !others--) found = node;
    return found;
  });
  return found;
}

// Any of its lines stands for a function.
const Stmt *bodyAt(StringRef place, const FunctionDecl *function, const Draft &draft) {
  unsigned line = 0;
  place.split('.').first.getAsInteger(10, line);
  return line >= draft.lineOf(function->getBeginLoc()) &&
                 line <= draft.lineOf(function->getEndLoc())
             ? function->getBody()
             : nullptr;
}

// The line declares the array, or assigns it its memory.
const VarDecl *arrayAt(StringRef place, const FunctionDecl *function, const Draft &draft) {
  auto [lineText, name] = place.split(':');
  unsigned line = 0;
  lineText.getAsInteger(10, line);
  const VarDecl *found = nullptr;
  anyNode(function->getBody(), [&, &name = name](const Stmt *node) {
    auto named = variablesDeclaredBy(node);
    if (const auto *use = dyn_cast<DeclRefExpr>(node)) named.push_back(loops::namedBy(use));
    for (const VarDecl *variable : named)
      if (plainName(variable) == name && variable &&
          (draft.lineOf(variable->getLocation()) == line ||
           draft.lineOf(node->getBeginLoc()) == line))
        found = variable;
    return found;
  });
  return found;
}

class Transformer {
public:
  Transformer(const Job &job, Project &project, FileID file)
      : job(job), project(project), context(project.first().context()), file(file),
        patch(project.draftAt(context, context.getSourceManager().getLocForStartOfFile(file))),
        program(context, isStrictAboutTypes(job.units[0].flags)),
        functions(functionsIn(context, patch)) {}

  void run() {
    if (job.transformation->takes != Transformation::EachArray)
      return project.refuse(transform(job.places));
    std::vector<std::string> reasons;
    for (const std::string &place : job.places)
      if (std::string reason = transform(place); !reason.empty()) reasons.push_back(reason);
    if (reasons.size() == job.places.size())
      project.refuse(reasons[0]);
    else if (!reasons.empty())
      patch.remark("The patch leaves out " + std::to_string(reasons.size()) +
                   " of the arrays: " + reasons[0] + ".");
  }

private:
  bool takesArrays() const {
    return job.transformation->takes == Transformation::Arrays ||
           job.transformation->takes == Transformation::EachArray;
  }

  bool locate(Request &request, llvm::ArrayRef<std::string> places) const {
    if (job.transformation->takes == Transformation::Function)
      request.statement = bodyAt(places[0], request.function, patch);
    else if (!takesArrays())
      request.statement = statementAt(job, request.function, patch);
    else
      for (StringRef place : places)
        if (const VarDecl *array = arrayAt(place, request.function, patch))
          request.subjects.push_back(array);
    return request.statement || request.subjects.size() == places.size();
  }

  // Returns why not. One text must do for all the instantiations of a template.
  std::string transform(llvm::ArrayRef<std::string> places) {
    std::optional<Draft> outcome;
    for (const FunctionDecl *function : functions) {
      Draft draft(context, file);
      Request request{project, program, draft, function, nullptr, {}, job.values};
      if (!locate(request, places)) continue;
      draft.requireOneMeaning(function);
      job.transformation->make(request);
      if (!draft.refusal().empty()) return draft.refusal();
      if (outcome && outcome->result() != draft.result())
        return "the template's instantiations would need different code";
      outcome.emplace(draft);
    }
    if (!outcome)
      return takesArrays() ? "the arrays are not plain variables of one function"
                           : "there is no such loop or function at line " + places[0];
    patch.adopt(*outcome);
    return "";
  }

  const Job &job;
  Project &project;
  ASTContext &context;
  FileID file;
  Draft &patch;
  loops::Program program;
  std::vector<const FunctionDecl *> functions;
};

// An array's name may have the way to it, as in `grid.rows[]`.
Subjects subjectsOf(const Job &job) {
  Subjects subjects{job.file, {}, job.values};
  for (StringRef place : job.places) {
    auto [lineText, path] = place.split(':');
    unsigned line = 0;
    lineText.getAsInteger(10, line);
    path = path.rtrim("[]");
    subjects.arrays.push_back({line, path.substr(path.find_last_of(".>*") + 1).str()});
  }
  return subjects;
}

void printPatch(const std::string &file, StringRef label, const std::string &text) {
  llvm::SmallString<128> path;
  int descriptor = -1;
  if (llvm::sys::fs::createTemporaryFile("parlance", "new", descriptor, path))
    giveUp("temporary files cannot be written; set TMPDIR");
  llvm::raw_fd_ostream(descriptor, true) << text;
  llvm::outs().flush();
  llvm::ErrorOr<std::string> diff = llvm::sys::findProgramByName("diff");
  // The tab tells `patch` where a name with spaces ends.
  std::string name = label.str() + (label.contains(' ') ? "\t" : "");
  int status = diff ? llvm::sys::ExecuteAndWait(*diff, {"diff", "-au", "--label=a/" + name,
                                                        "--label=b/" + name, "--", file, path})
                    : -1;
  if (llvm::sys::fs::remove(path) || status != 1) giveUp("diff could not be run");
}

void patch(const Job &job) {
  Project project(job.units);
  const Parse &first = project.first();
  if (!first.error().empty()) giveUp("Clang cannot parse the source: " + first.error());
  FileID file = first.fileAt(job.file);
  const Transformation &chosen = *job.transformation;
  if (chosen.makeEverywhere &&
      (!chosen.make || hasRows(Survey(project, &first.context()), subjectsOf(job))))
    chosen.makeEverywhere(Survey(project, project.all()), subjectsOf(job));
  else if (file.isInvalid())
    giveUp("Clang cannot parse the source: it does not include the file");
  else
    Transformer(job, project, file).run();
  Texts texts = project.results();
  if (!project.refusal().empty()) giveUp(project.refusal());
  if (texts.empty()) giveUp("the code is like that already");
  std::string root = job.root + "/";
  for (const auto &[path, text] : texts)
    if (!StringRef(path).starts_with(root)) root = "/";
  std::string remarks = project.remarks();
  auto isHeader = [](const auto &text) {
    return llvm::sys::path::extension(text.first).starts_with(".h");
  };
  // An old object would link, and have the old layout.
  if (chosen.makeEverywhere && llvm::any_of(texts, isHeader))
    remarks +=
        (remarks.empty() ? "" : " ") + std::string("It changes a header, so build all anew.");
  llvm::outs() << remarks << "\n";
  for (const auto &[path, text] : texts)
    printPatch(path, StringRef(path).drop_front(root.size()), text);
}

} // namespace
} // namespace parlance::patcher

int main(int argc, char **argv) {
  using namespace parlance::patcher;
  Job job = readJob({argv + 1, argv + argc});
  // Generated code nests expressions many thousands deep.
  constexpr unsigned stackBytes = 1U << 30;
  llvm::thread(std::optional<unsigned>(stackBytes), [&] { patch(job); }).join();
}
