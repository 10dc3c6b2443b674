/* Probes for C++ expressions that cannot be written twice: each passes its operand through.
 *
 * `__tagged` adds the element's size to the address, for code whose instantiations differ in it. */
#include "instrumenter/prelude/probes.h"

template <bool __tagged, class _Element>
__parlance_inline __parlance_constexpr unsigned long __parlance_element(_Element *__pointer) {
  return __parlance_address(__pointer) +
         (__tagged ? (unsigned long)sizeof(_Element) << __parlance_size_shift : 0);
}

template <bool __tagged, class _Element>
__parlance_inline __parlance_constexpr _Element &__parlance_keep(_Element &__element,
                                                                 unsigned long &__address) {
  return (void)(__address = __parlance_element<__tagged>(__builtin_addressof(__element))),
         __element;
}

template <bool __tagged, class _Element>
__parlance_inline __parlance_constexpr _Element &
__parlance_pass(_Element &__element, unsigned __slot, unsigned long __weight) {
  return (void)__parlance_touch(
             __slot, __parlance_element<__tagged>(__builtin_addressof(__element)), __weight),
         __element;
}

template <class _Element>
__parlance_inline __parlance_constexpr _Element *__parlance_keep_pointer(_Element *__pointer,
                                                                         unsigned long &__address) {
  return (void)(__address = __parlance_address(__pointer)), __pointer;
}

template <class _Element>
__parlance_inline __parlance_constexpr _Element *
__parlance_pass_pointer(_Element *__pointer, unsigned __slot, unsigned long __weight) {
  return (void)__parlance_touch(__slot, __parlance_address(__pointer), __weight), __pointer;
}

/* The first element of an array or of a contiguous container. */
template <class _Element, unsigned long __length>
__parlance_inline __parlance_constexpr _Element *__parlance_first(_Element (&__array)[__length]) {
  return __array;
}

template <class _Container>
__parlance_inline __parlance_constexpr const typename _Container::value_type *
__parlance_first(const _Container &__container) {
  return __container.size() ? __builtin_addressof(__container[0]) : 0;
}

template <class _Element>
__parlance_inline __parlance_constexpr _Element *
__parlance_suballocated(_Element *__block, unsigned __slot, const unsigned long &__frame,
                        unsigned long __size) {
  return (void)(__parlance_folding ? 0 : __parlance_suballocate(__block, __slot, __frame, __size)),
         __block;
}

/* Keeps a call active for one full expression, where no function body is there to do it. */
struct __parlance_initializer {
  unsigned long __frame;
  __attribute__((__always_inline__)) __parlance_initializer(unsigned __slot, unsigned long __given,
                                                            unsigned __check, unsigned __callee,
                                                            unsigned __own)
      : __frame(__given != ~0UL ? __parlance_enter(__given)
                : __builtin_expect(__parlance_due(__check), 0)
                    ? (unsigned short)__parlance_begin(__check, __own)
                    : 0) {
    __parlance_call(__slot, __frame, __callee);
  }
  __attribute__((__always_inline__)) ~__parlance_initializer() { __parlance_leave(__frame); }
};
