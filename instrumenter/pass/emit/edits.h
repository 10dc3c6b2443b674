// Collects changes to the preprocessed text, and applies them without moving any line.
#pragma once

#include "instrumenter/pass/source/expansion.h"

namespace parlance {

// Decides the nesting of wraps around one and the same span, from the outside in.
enum class Layer {
  Variable,
  Check,
  Exit,
  Return,
  OuterFrame,
  Iteration,
  Construct,
  Region,
  Frame,
  RepeatedLoop,
  Counters,
  Entry,
  CallSite,
  Count,
  PassedPointer,
  PassedElement,
  RedirectedCall,
};

void substitute(std::string &text, llvm::StringRef word, llvm::StringRef replacement);

class Edits {
public:
  explicit Edits(const Expansion &expansion) : expansion(expansion) {}

  void wrap(Span span, Layer layer, std::string before, std::string after);
  // Goes after all that ends at the offset, and before all that starts there.
  void insert(unsigned offset, std::string text);
  // Goes around the statements of a function's body: inside its braces if it can, else in new ones.
  void enclose(Span body, Layer layer, std::string first, std::string last);
  void replace(Span span, std::string text);
  // Adds whole lines after a declaration.
  void follow(Span declaration, std::string text);
  std::string apply(Span span) const;

private:
  struct Edit {
    unsigned offset;
    enum { Leads, Closes, Follows, Stands, Trails, Opens, Replaces } kind;
    unsigned otherEnd;
    Layer layer;
    size_t serial;
    std::string text;
  };
  static bool precedes(const Edit &a, const Edit &b);

  const Expansion &expansion;
  std::vector<Edit> edits;
};

} // namespace parlance
