/* The probe for a range-based for, which needs C++11. */
#include "instrumenter/prelude/cxx.hpp"

template <class _Element>
__parlance_inline __parlance_constexpr _Element *__parlance_target(_Element *__pointer) {
  return __pointer;
}

template <class _Iterator>
__parlance_inline __parlance_constexpr typename _Iterator::pointer
__parlance_target(_Iterator __iterator) {
  return __iterator.base();
}

/* A range of the user's has only `begin`, and a valarray has everything but. */
template <class _Range>
__parlance_inline __parlance_constexpr auto __parlance_start(_Range &__range, int)
    -> decltype(__parlance_target(__range.begin())) {
  return __parlance_target(__range.begin());
}

template <class _Range>
__parlance_inline __parlance_constexpr auto __parlance_start(_Range &__range, long)
    -> decltype(__parlance_first(__range)) {
  return __parlance_first(__range);
}

template <bool __tagged, class _Range>
__parlance_inline __parlance_constexpr _Range &__parlance_keep_range(_Range &__range,
                                                                     unsigned long &__address) {
  return (void)(__address = __parlance_element<__tagged>(__parlance_start(__range, 0))), __range;
}
