// Collects changes to the preprocessed text, and applies them without moving any line.
#pragma once

#include "instrumenter/pass/expansion.h"

namespace parlance {

// Decides the nesting of wraps around one and the same span, from the outside in.
enum class Layer {
  Exit,
  Return,
  OuterFrame,
  Iteration,
  Construct,
  Region,
  Frame,
  Host,
  Counters,
  Entry,
  Mark,
  Count,
  PassThrough,
};

class Edits {
public:
  explicit Edits(const Expansion &expansion) : expansion(expansion) {}

  void wrap(Span span, Layer layer, std::string before, std::string after);
  // Goes after all that ends at the offset, and before all that starts there.
  void insert(unsigned offset, std::string text);
  // Goes just inside the braces of a block, around all else that is added there.
  void line(Span block, std::string first, std::string last);
  void replace(Span span, std::string text);
  // The text from the prelude's place on.
  std::string apply() const;

private:
  struct Edit {
    unsigned offset;
    enum { Leads, Closes, Stands, Trails, Opens, Replaces } kind;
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
