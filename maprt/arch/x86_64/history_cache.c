// A table of histories for the whole process, in which a newer one replaces an older.
#include "maprt/arch/x86_64/history_cache.h"

#include "maprt/primitives/numbers.h"

enum { ENTRY_BITS = 10 };

typedef struct {
  bool is_taken;
  HistoryKey key;
  uint64_t deciding_flags;
  History history;
} Entry;

static Entry entries[1 << ENTRY_BITS];

static Entry *take_entry(uintptr_t pc) {
  Entry *entry = &entries[hash_index(pc, ENTRY_BITS)];
  return __atomic_test_and_set(&entry->is_taken, __ATOMIC_ACQUIRE) ? NULL : entry;
}

// Volatile, or this becomes a call to memcpy, which a sanitizer would check.
static void copy_history(History *copy, const History *history) {
  typedef uint64_t Word __attribute__((may_alias));
  _Static_assert(sizeof *history % sizeof(Word) == 0, "a history is whole words");
  for (size_t i = 0; i < sizeof *history / sizeof(Word); i++)
    ((Word *)copy)[i] = ((const volatile Word *)history)[i];
}

bool stall_recall_history(HistoryKey key, History *history) {
  Entry *entry = take_entry(key.pc);
  if (!entry) return false;
  bool is_same = entry->key.pc == key.pc && entry->key.code_hash == key.code_hash &&
                 !((entry->key.flags ^ key.flags) & entry->deciding_flags);
  if (is_same) copy_history(history, &entry->history);
  __atomic_clear(&entry->is_taken, __ATOMIC_RELEASE);
  return is_same;
}

void stall_remember_history(HistoryKey key, uint64_t deciding_flags, const History *history) {
  Entry *entry = take_entry(key.pc);
  if (!entry) return;
  entry->key = key;
  entry->deciding_flags = deciding_flags;
  copy_history(&entry->history, history);
  __atomic_clear(&entry->is_taken, __ATOMIC_RELEASE);
}
