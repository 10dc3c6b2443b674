/* The runtime's side of parlance.h, but for steering. */
#include "maprt/counting/suballocations.h"
#include "maprt/events/names.h"
#include "maprt/events/roots.h"
#include "maprt/memory/contexts.h"
#include "parlance.h"

static void name_array(const void *begin, size_t bytes, const char *name) {
  ENTERED thread = begin && bytes && name && *name ? runtime_enter() : NULL;
  if (!thread) return;
  uint32_t id = name_intern(NAME_ARRAY, name, 0);
  if (id)
    suballocations_add(
        thread, (struct extent){(uintptr_t)begin, bytes, context_of_name(name_slot(id), id)});
}

static void start_phase(const char *name) {
  ENTERED thread = runtime_enter();
  if (thread) roots_start_phase(name);
}

static unsigned declare(const char *level, const char *verb, const char *noun) {
  enum { WORD_SIZE = 160 };
  const char *words[] = {level, verb, noun};
  char text[3 * WORD_SIZE], *end = text;
  for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
    if (!words[i] || !*words[i]) return 0;
    for (size_t k = 0; words[i][k] && k < WORD_SIZE - 1; k++)
      *end++ = words[i][k] == '\t' ? ' ' : words[i][k];
    *end++ = '\t';
  }
  end[-1] = '\0';
  ENTERED thread = runtime_enter();
  return thread ? name_slot(name_intern(NAME_SENTENCE, text, 0)) : 0;
}

static unsigned begin_sentence(unsigned sentence) {
  ENTERED thread = runtime_enter();
  return thread ? roots_begin_sentence(sentence) : 0;
}

static void end_sentence(unsigned outer) {
  ENTERED thread = runtime_enter();
  if (thread) roots_end_sentence(outer);
}

EXPORTED const struct parlance_runtime parlance_runtime_1 = {name_array, start_phase, declare,
                                                             begin_sentence, end_sentence};
