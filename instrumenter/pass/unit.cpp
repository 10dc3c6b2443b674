// Writes what surrounds the user's text.
#include "instrumenter/pass/unit.h"

#include "embedded.h"
#include "format/probes.h"
#include "instrumenter/pass/arch/processors.h"
#include "instrumenter/pass/emit/clone_writer.h"
#include "instrumenter/pass/emit/handing.h"
#include "instrumenter/pass/planners/copies/handing_planner.h"
#include "instrumenter/pass/source/dialect.h"
#include "instrumenter/tables/note.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

using llvm::StringRef;
using std::string;
using std::to_string;

extern "C" const embedded_file prelude_files[];

namespace parlance {
namespace {

string prelude(const Expansion &expansion, bool portable, bool usesLto) {
  bool hands = handsWeights(expansion);
  bool hidesHanded =
      !portable && !usesLto && StringRef(expansion.processor().operations) != portableOperations;
  bool constant = cxxStandard(expansion) >= 201103;
  string folder = "instrumenter/prelude/", headers;
  for (const string &path :
       {string("include/format/probes.h"), folder + "arch/unit.h",
        folder + "arch/" + (portable ? portableOperations : expansion.processor().operations),
        folder + "probes.h", expansion.isCxx() ? folder + "cxx.hpp" : "",
        hands ? folder + (hidesHanded ? "arch/x86_64/" : "arch/") + "handed.hpp" : "",
        hands ? folder + "handing.hpp" : ""})
    for (const embedded_file *file = prelude_files; file->name; file++)
      if (file->name == path) headers += file->text;
  string text;
  for (StringRef line : llvm::split(headers, '\n'))
    if (!line.starts_with("#")) text += line.str() + "\n";
  substitute(
      text, "__parlance_inline",
      string("static __inline__ __attribute__((__always_inline__,__no_instrument_function__,") +
          (expansion.isFromClang() ? "__nodebug__))" : "__artificial__))"));
  substitute(text, "__parlance_constexpr", constant ? "constexpr" : "");
  substitute(text, "__parlance_folding", constant ? "__builtin_is_constant_evaluated()" : "0");
  return "# 1 \"<parlance>\" 3\n" + text;
}

string asmStatement(StringRef assembly) {
  string text = "__asm__(";
  for (StringRef line : llvm::split(assembly.rtrim(), '\n')) {
    string escaped = line.str();
    substitute(escaped, "\"", "\\\"");
    text += "\"" + escaped + "\\n\"\n";
  }
  return text + ");\n";
}

// The definitions are weak, since one source may be linked in twice.
string unitData(const TableBuilder &table, const string &staticArrays, uint64_t id) {
  string traits;
  for (uint64_t bits : llvm::concat<const uint64_t>(table.traits(), table.checkTraits()))
    traits += bits ? "0x" + llvm::utohexstr(bits) + "UL," : "0,";
  string slots = to_string(table.traits().size()), checks = to_string(table.checkTraits().size());
  string shared = "__attribute__((__weak__,__used__,__visibility__(\"hidden\")))";
  return "\n# 1 \"<parlance>\" 3\nstruct __parlance_slot __parlance_slots[" + slots + "+1]" +
         shared + ";\nstruct __parlance_check __parlance_checks[" + checks + "+1]" + shared +
         ";\nstatic const unsigned long __parlance_traits[]={" + traits + "0};\n" +
         "static const struct __parlance_static_array __parlance_static_arrays[]={" + staticArrays +
         "{0,0,0}};\nstruct __parlance_unit __parlance_this_unit " + shared + "={0,0,0," +
         to_string(__parlance_probes_version) + ",0x" + llvm::utohexstr(id) + "UL," + slots +
         ",__parlance_slots," + checks +
         ",__parlance_checks,__parlance_traits,__parlance_static_arrays,0,0,0};\n";
}

string listStaticArrays(const UnitPlan &unit, const Output &out) {
  string list;
  for (const Declared &array : unit.globalArrays) {
    table_array &entry = out.table.addArray(array);
    if (!array.size || array.expression.empty()) continue;
    if (entry.slot == TABLE_NONE) entry.slot = out.table.addSlot(0);
    list += (out.expansion.isCxx() ? "{__builtin_addressof(::" : "{&(") + array.expression + ")," +
            to_string(array.size) + "UL," + to_string(entry.slot) + "},";
  }
  return list;
}

void addNouns(const Plan &plan, TableBuilder &table) {
  if (!plan.reason.empty()) return table.addScope(plan.scopes.begin()->second, plan.reason);
  for (const auto &[start, scope] : plan.scopes) table.addScope(scope, "");
  for (const auto &[key, array] : plan.arrays) table.addArray(array);
}

void emitProbed(const Plan &plan, const Output &out, const Checks &checks,
                CloneWriter &cloneWriter) {
  uint64_t firstCall = out.table.traits().size();
  emitSentences(plan, out, checks);
  uint64_t firstCount = out.table.traits().size();
  Flushes flushes = emitCounts(plan, out, checks, cloneWriter);
  for (uint64_t slot = firstCount; slot < out.table.traits().size(); slot++)
    out.table.addTraits(slot, (slot - firstCall) << __parlance_trait_calls_before_shift |
                                  (firstCount - firstCall) << __parlance_trait_call_count_shift);
  emitChecks(plan, out, checks, cloneWriter, flushes);
}

void emitFunction(const Plan &original, const Output &out, CloneWriter &cloneWriter) {
  Plan plan = cloneWriter.settle(original, false);
  bool forwards = CloneWriter::forwards(original);
  Checks checks(plan, forwards ? Entry::Forwarded : Entry::Checked, out.table);
  if (!forwards) return emitProbed(plan, out, checks, cloneWriter);
  Edits edits(out.expansion);
  emitProbed(plan, {out.expansion, edits, out.table}, checks, cloneWriter);
  cloneWriter.writeProbedClone(plan, edits, checks.ofFrames.begin()->second.index);
}

} // namespace

string writeUnit(const Expansion &expansion, const UnitPlan &unit, const UnitFacts &facts,
                 bool portable) {
  Edits edits(expansion);
  TableBuilder table(expansion.lines(), facts);
  Output out{expansion, edits, table};
  CloneWriter cloneWriter(unit.functions, out);
  for (const auto &[start, plan] : unit.functions) addNouns(plan, table);
  for (const auto &[start, plan] : unit.functions)
    if (plan.reason.empty()) {
      emitFunction(plan, out, cloneWriter);
      emitTaking(plan, unit.functions, out);
    }
  for (const auto &[start, plan] : unit.initializers)
    emitSentences(plan, out, Checks(plan, Entry::Checked, table));
  string staticArrays = listStaticArrays(unit, out);
  for (const Fact &fact : unit.facts) table.addFact(fact);
  table.addExactness(unit.exactness);
  for (const Layout &layout : unit.layouts) table.addLayout(layout);

  // The table holds no path that the prefix map hides, so the same source gets the same id.
  uint64_t id = llvm::xxh3_64bits(table.assembly(0) + unitData(table, staticArrays, 0));
  string suffix = "_" + llvm::utohexstr(id);
  string before = prelude(expansion, portable, unit.usesLto);
  string after =
      unitData(table, staticArrays, id) + asmStatement(noteOfUnit("__parlance_this_unit"));
  for (string *text : {&before, &after})
    for (const char *symbol : {"__parlance_this_unit", "__parlance_slots", "__parlance_checks"})
      substitute(*text, symbol, symbol + suffix);
  string program = edits.apply({expansion.preludeOffset(), unsigned(expansion.text().size())});
  // Another unit may lay out the accumulators of the same inline function differently.
  substitute(program, TABLE_CLONE_SUFFIX, TABLE_CLONE_SUFFIX + suffix);
  StringRef head = expansion.text().take_front(expansion.preludeOffset());
  return head.str() + before + head.split('\n').first.str() + "\n" + program + after +
         asmStatement(table.assembly(id));
}

} // namespace parlance
