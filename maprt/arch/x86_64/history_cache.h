// Remembers histories. The decoder is out of the processor's caches by each sample, which makes it
// the dearest part of one, and samples mostly fall where others have.
#pragma once

#include "maprt/arch/x86_64/history.h"

typedef struct {
  uintptr_t pc;
  uint64_t code_hash; // since code may be replaced
  uint64_t flags;
} HistoryKey;

// Neither waits for another thread: they just fail.
bool stall_recall_history(HistoryKey key, History *history);
// `deciding_flags` are those that the history depends on.
void stall_remember_history(HistoryKey key, uint64_t deciding_flags, const History *history);
