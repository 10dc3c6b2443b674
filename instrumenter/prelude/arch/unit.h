/* The unit's own slots and checks, as its probes see them.
 *
 * The prelude's files are pasted in front of text that is already preprocessed. The pass
 * drops their directives and puts its own words in place of the macros below, which serve only
 * editors. */
#ifndef PARLANCE_PRELUDE_ARCH_UNIT_H
#define PARLANCE_PRELUDE_ARCH_UNIT_H

#include "format/probes.h"

#define __parlance_inline static inline
#define __parlance_constexpr
#define __parlance_folding 0

extern struct __parlance_unit __parlance_this_unit __attribute__((__visibility__("hidden")));
extern struct __parlance_slot __parlance_slots[] __attribute__((__visibility__("hidden")));
extern struct __parlance_check __parlance_checks[] __attribute__((__visibility__("hidden")));

#endif
