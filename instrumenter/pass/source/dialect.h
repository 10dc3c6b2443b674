// The Clang command line that reads code as the user's compiler does.
#pragma once

#include "instrumenter/pass/source/expansion.h"

#include <string>
#include <vector>

namespace parlance {

// Clang's <stdatomic.h> defers to the next one on the path. If that is another Clang's, it has the
// same guard and would come out empty, so this header, which the parser must supply, goes between.
constexpr const char *atomicsBridgePath = "/<parlance>/bridge/stdatomic.h";
constexpr const char *atomicsBridgeText =
    "#undef __CLANG_STDATOMIC_H\n#include_next <stdatomic.h>\n";

std::vector<std::string> dialectCommand(const Expansion &expansion, llvm::StringRef searchLog);

// The value of `__cplusplus`, or zero for C.
long cxxStandard(const Expansion &expansion);

} // namespace parlance
