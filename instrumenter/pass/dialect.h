// The Clang command line that reads code as the user's compiler does.
#pragma once

#include "instrumenter/pass/expansion.h"

#include <string>
#include <vector>

namespace parlance {

std::vector<std::string> dialectCommand(const Expansion &expansion, llvm::StringRef searchLog);

// The value of `__cplusplus`, or zero for C.
long cxxStandard(const Expansion &expansion);

} // namespace parlance
