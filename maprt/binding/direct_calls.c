/* Gives each wrapped function one of the entries in entries.S. */
#include "maprt/binding/direct_calls.h"

#include "maprt/binding/call_sites.h"

extern HIDDEN const char direct_call_entries[MAX_WRAPPED_FUNCTIONS][DIRECT_CALL_ENTRY_SIZE];
HIDDEN struct wrapped_function wrapped_functions[MAX_WRAPPED_FUNCTIONS];

_Static_assert(sizeof(struct wrapped_function) == WRAPPED_FUNCTION_SIZE &&
                   offsetof(struct wrapped_function, has_result) == 16,
               "the entries know the layout");

static bool is_any(uintptr_t function) {
  (void)function;
  return true;
}

void direct_calls_wrap(const struct dl_phdr_info *program, const struct wrapped_function *functions,
                       unsigned count) {
  struct redirection redirections[MAX_WRAPPED_FUNCTIONS];
  for (unsigned i = 0; i < count; i++) {
    wrapped_functions[i] = functions[i];
    redirections[i] =
        (struct redirection){(uintptr_t)functions[i].function, direct_call_entries[i]};
  }
  call_sites_redirect(program, redirections, count, is_any);
}
