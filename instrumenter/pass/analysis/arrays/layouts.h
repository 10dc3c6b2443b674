// Describes the structs that a unit accesses, so that advice can rewrite their declarations.
#pragma once

#include "instrumenter/pass/source/spelling.h"
#include "instrumenter/tables/entries.h"

namespace parlance {

// A type by its name and its size.
using TypeKey = std::pair<std::string, uint64_t>;

std::vector<Layout> layoutsOf(std::set<TypeKey> wanted, const Spelling &spelling);

} // namespace parlance
