/* Has the process map the agent's memory, and hands checks on to the agent once that is there. */
#include "attach/agent/agent.h"

#include <sys/mman.h>

static FAST_PATH uintptr_t map_memory(void) {
  long memory = system_call6(SYS_mmap, 0, sizeof(struct agent_memory), PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  bool is_mapped =
      memory > 0 && !system_call(SYS_mprotect, memory, SYSTEM_PAGE, PROT_READ | PROT_EXEC, 0);
  return is_mapped ? (uintptr_t)memory : AGENT_WAS_REFUSED;
}

IN_SECTION(agent_stub) unsigned long stub_check(unsigned long address, unsigned long value) {
  uintptr_t *word, found = 0;
  __builtin_memcpy(&word, __stop_agent_stub, sizeof word);
  if (!LOAD(*word) && REPLACE(*word, &found, AGENT_IS_BEING_MAPPED)) STORE(*word, map_memory());
  struct agent_memory *memory = (struct agent_memory *)LOAD(*word);
  if ((uintptr_t)memory > AGENT_WAS_REFUSED && LOAD(memory->state.signature))
    return memory->state.check(address, value);
  if (address & 1) return AGENT_ANSWER_NEVER;
  if (address) POKE(((struct __parlance_check *)address)->offset, 0);
  return 0;
}
