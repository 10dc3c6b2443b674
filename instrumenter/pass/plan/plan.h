// The plan for one function, as plain data: what to count, and where the text has room for it.
//
// Everything is known by its place in the text, so that the plans of a template's
// instantiations can be merged into the one that holds for them all.
#pragma once

#include "instrumenter/pass/analysis/arrays/declared.h"
#include "instrumenter/pass/analysis/calls/library.h"
#include "instrumenter/pass/analysis/dataflow/pattern.h"
#include "instrumenter/pass/source/span.h"
#include "instrumenter/tables/entries.h"

#include <climits>
#include <optional>

namespace parlance {

// A statement around which counters live in locals, to be flushed when it ends.
struct CountingLoop {
  Span whole;
  std::set<Span> exits; // statements that leave it early
};

// Where a probe's code goes.
struct Insertion {
  enum Kind {
    None,
    Value,     // before a comma, in front of an expression
    After,     // after a call whose value is not used
    Statement, // in front of a statement, inside new braces
    Following, // after a declaration
    Lvalue,    // around an lvalue, whose address it takes
    Pointer,   // around a pointer
    Range,     // in front of the body of a range-based for; the span is its declaration
  };
  Kind kind = None;
  Span span;
  Span body; // for Range

  // For Range: the reference that takes the place of the loop's variable.
  std::string elementName() const { return "__parlance_element" + std::to_string(span.begin); }
  bool operator==(const Insertion &other) const { return kind == other.kind && span == other.span; }
};

// A declared array that the function names.
struct NamedArray : Declared {
  // Whether the runtime is told its address.
  bool announced = false;
  // Calls that get a pointer to it, and make no request with it if they are hoisted.
  std::set<Span> lentTo;
};

// Something to count: an access, or the entries or iterations of a scope.
struct Probe {
  Site site;
  std::string strideCode;  // where only the run knows the stride
  std::string memberArray; // see Place

  enum Role { Access, Entries, Iterations } role = Access;
  unsigned scope = 0;

  Insertion insertion;
  // Evaluates to a pointer into the array, at the insertion point. Empty where the code there takes
  // the address itself, or none is needed.
  std::string address;
  bool addressIsElement = false; // so that it has the size of what is accessed
  // Passes the access through, for instantiations in which `address` cannot be repeated.
  Insertion wrapper;
  // From this offset on, `address` has the value that it has at the probe, and reads no memory.
  unsigned steadySince = UINT_MAX;
  std::string amount; // elements, where it is more than one

  unsigned countingLoop = 0; // its start; zero for an inline probe
  // Probes of one block run equally often. Those with the same `array` too are in one array.
  std::string block, array;
  // The loop in each of whose iterations this runs, before any branch; else zero.
  unsigned leads = 0;
  std::vector<unsigned> loopsAround;
  bool inHeader = false; // of the innermost of those, so that it may run when its body never does
  // For an access in a branch of an innermost loop: its base pointer, in front of the counting
  // loop.
  std::string baseAtLoop;
  unsigned traits = 0;
  int input = noInput; // that points straight into its array

  // A declared array is known from the table; any other has to be found as the program runs.
  bool needsAddress() const { return role == Access && !site.declared.first; }
  // Leaves a site that says that the access is not counted.
  void giveUp();
  // Keeps what is true of both, where they are for the same text.
  void merge(const Probe &other);
};

struct ProbeKey {
  Span span;
  int part; // tells the probes of one span apart

  bool operator<(const ProbeKey &other) const {
    return span != other.span ? span < other.span : part < other.part;
  }
};

// A call-site probe: a place that enters the set of active sentences.
struct CallSite : Call {
  enum Kind {
    Value,       // before a comma
    Statement,   // in front of a statement
    Declarator,  // after the comma between two declarators
    Declaration, // in front of a declaration, without braces
    Initializer, // around an argument, where there is no frame yet
  };
  Kind kind = Value;
  unsigned frame = 0;
  std::string suballocationSize; // code, where the call may return a suballocation
};

// A body with locals of its own: a function's, or one that OpenMP runs on other threads.
struct Frame {
  struct Return {
    enum Kind { Before, AfterValue, AfterVoid } kind;
    Span value;
  };
  Span body;
  bool leavesAtEnd = false;
  std::map<Span, Return> returns;
};

// Tells the runtime where a local array is.
struct Announcement {
  ArrayKey array;
  unsigned frame = 0;
  unsigned index = 0; // among the frame's arrays that are in scope
  Span body;          // of a construct, for a private copy
  bool onStack = false;
  std::string address, size; // code
};

// A combined `parallel for`, as its two directives.
struct Split {
  Span pragma;
  std::string outer, inner;
};

// How a function's text becomes that of its clone (see emit/clone_writer.h).
struct ClonePlan {
  struct Header {
    Span whole; // with its body or its semicolon
    unsigned specifiers = 0;
    Span name;
    Span opening; // of the parameters, with a lone `void`
    bool hasParameters = false;
    std::string added;
    std::vector<Span> dropped;
  };
  std::vector<Header> headers; // an earlier declaration, if there is one, and the definition
  std::map<Span, std::string> literals; // for `__func__` and its kin
  std::string name;
  unsigned nodes = 0;
  bool isExported = false;
  bool keepsPointers = false;
};

// Redirects a call to a clone. `@` stands for the clone's name, and `$` for the accumulators.
struct Redirection {
  std::string before, after;
  std::map<Span, std::string> tokens;
};

// A call whose counts the caller keeps.
struct HoistedCall {
  unsigned callee = 0; // the start of its body
  unsigned scope = 0;
  Redirection redirection;
  unsigned countingLoop = 0; // in the original
  bool inClone = false;      // it holds for the whole of the calling function
  bool mustBeSmall = false;
  // By the callee's input: the array that the call names, which is empty for what is no array; or
  // else the caller's own input.
  std::map<int, ArrayKey> named;
  std::map<int, int> forwarded;
  std::map<ProbeKey, Pattern> patterns;
};

struct Plan {
  std::string reason;               // why the function is left alone
  std::map<unsigned, Scope> scopes; // the first is the function
  std::map<unsigned, CountingLoop> countingLoops;
  // Assignments whose write may be counted before a call that never returns.
  std::set<Span> earlyCounts;
  std::map<ProbeKey, Probe> probes;
  std::map<Span, CallSite> callSites;
  std::map<unsigned, Frame> frames;
  std::map<ArrayKey, NamedArray> arrays;
  std::multimap<unsigned, Announcement> announcements; // by offset; a frame's start for its top
  std::map<Span, Split> splits;                        // by the whole construct
  std::map<Span, HoistedCall> hoistedCalls;
  std::optional<ClonePlan> clonePlan;
  // Branches of `if constexpr` that were never instantiated.
  std::vector<Span> discarded;

  // Keeps what is true both of this and of another instantiation.
  void merge(const Plan &other);
};

} // namespace parlance
