// Puts code at a probe's insertion point, in the form that the point and the language allow.
#pragma once

#include "instrumenter/pass/emit/output.h"

namespace parlance {

class Inserter {
public:
  Inserter(const Plan &plan, const Output &output) : plan(plan), out(output) {}

  // A name for a local that no other in the function has.
  std::string fresh(const char *prefix);
  // Code for a pointer as the word that the runtime gets.
  std::string addressOf(const Probe &probe, const std::string &pointer) const;

  // Runs an expression each time the probe does.
  void run(const Probe &probe, const std::string &code);
  // Takes the probe's address. In C, `use` makes the code that gets it. In C++, the helper named
  // `verb` gets it along with `argument`.
  void takeAddress(const Probe &probe, const std::string &verb, const std::string &argument,
                   llvm::function_ref<std::string(const std::string &)> use);
  // Binds a reference to the element of a range-based for, and moves its variable into the body.
  void nameElement(const Probe &probe);

private:
  const Plan &plan;
  const Output &out;
  unsigned serial = 0;
};

} // namespace parlance
