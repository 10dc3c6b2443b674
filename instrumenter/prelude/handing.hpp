/* Hands a caller's weight to the small functions that it calls, where the call cannot be
 * redirected.
 *
 * Clean code hands on zero. Once such a callee is inlined, the compiler sees that, and drops its
 * probed copy, its check and the handing alike. */
#include "instrumenter/prelude/arch/handed.hpp"
#include "instrumenter/prelude/probes.h"

struct __parlance_handing {
  __parlance_handed_weight __outer;
  __attribute__((__always_inline__, __no_instrument_function__, __artificial__))
  __parlance_handing(unsigned long __weight)
      : __outer(__parlance_handed) {
    __parlance_handed = (__parlance_handed_weight)__weight;
  }
  __attribute__((__always_inline__, __no_instrument_function__, __artificial__)) void __end() {
    __parlance_handed = __outer;
  }
  __attribute__((__always_inline__, __no_instrument_function__,
                 __artificial__)) ~__parlance_handing() {
    __end();
  }
};

/* Not constexpr, for the same reason as `__parlance_begin`. */
__parlance_inline unsigned long __parlance_given_weight() { return __parlance_handed; }

__parlance_inline __parlance_constexpr bool __parlance_is_chosen(unsigned __check) {
  return !__parlance_folding && __parlance_handed &&
         (__parlance_handed != ~0UL || __parlance_due(__check));
}
