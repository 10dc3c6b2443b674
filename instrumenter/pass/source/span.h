// A stretch of the preprocessed text.
#pragma once

#include <tuple>

namespace parlance {

struct Span {
  unsigned begin = 0;
  unsigned end = 0;

  bool empty() const { return begin == end; }
  bool holds(unsigned offset) const { return begin <= offset && offset < end; }
  bool holds(Span inner) const { return begin <= inner.begin && inner.end <= end; }
  bool operator==(Span other) const { return begin == other.begin && end == other.end; }
  bool operator!=(Span other) const { return !(*this == other); }
  // Source order, with a span before those inside it.
  bool operator<(Span other) const {
    return std::tie(begin, other.end) < std::tie(other.begin, end);
  }
};

} // namespace parlance
