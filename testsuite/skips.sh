#!/usr/bin/env bash
# skips.sh LOG: lists the skips in ctest's LastTest.log, and fails if one gives no reason. A shell or
# cmocka test prints `SKIP: REASON`. Node prints `# SKIP REASON`, since its output is no terminal.
awk '
  function list(reason) { if (!seen[test, reason]++) skips = skips sprintf("  %s: %s\n", test, reason) }
  function reject(name) { list(name " gives no reason, which is a failure"); status = 1 }
  /^[0-9]+\/[0-9]+ Test: / { test = $3; tests++ }
  /^\[ RUN +\] / { running = $NF; has_reason = 0 }
  sub(/^SKIP: /, "") { list((running ? running ": " : "") $0); has_reason = 1 }
  /^\[ +SKIPPED +\] / && running && !has_reason { reject(running) }
  /^\[ +(OK|SKIPPED|FAILED) +\] |^<end of output>/ { running = "" }
  / # (SKIP|TODO)/ && sub(/^ *(not )?ok [0-9]+ - /, "") {
    if (sub(/ # SKIP /, ": ")) list($0); else reject($0)
  }
  END {
    if (!tests) { print FILENAME " tells of no test"; exit 1 }
    printf "%s", skips ? "Skipped on this machine:\n" skips : "Nothing was skipped.\n"
    exit status
  }' "${1:?the log}"
