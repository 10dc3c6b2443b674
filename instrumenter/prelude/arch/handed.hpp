/* The variable of handing.hpp. The linker may take an inline function from any unit, so they all
 * share one. */

/* A type of its own, which only stores of bytes and of vectors can alias. */
enum __parlance_handed_weight { __parlance_no_weight = ~0UL };

__thread __parlance_handed_weight __parlance_handed
    __attribute__((__weak__, __visibility__("hidden"))) = __parlance_no_weight;
