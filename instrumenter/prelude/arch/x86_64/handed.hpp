/* The variable of handing.hpp, in a form that no store of the program's can alias.
 *
 * The compiler takes it for static, and so knows that no pointer leads to it. Only the assembler
 * makes it one that all units share. That does not survive LTO, nor a compiler that addresses
 * static variables from their section's start, as gcc does on other processors. */
enum __parlance_handed_weight { __parlance_no_weight = ~0UL };

static __thread __parlance_handed_weight
    __parlance_handed __asm__("__parlance_handed") = __parlance_no_weight;
__asm__(".weak __parlance_handed; .hidden __parlance_handed");

/* Else a unit that only reads it, or only writes it, would lose it. */
__attribute__((__used__, __no_instrument_function__)) static __parlance_handed_weight
__parlance_exchange_handed(__parlance_handed_weight __weight) {
  __parlance_handed_weight __outer = __parlance_handed;
  __parlance_handed = __weight;
  return __outer;
}
