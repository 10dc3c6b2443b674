/* Every event has samples of one layout, which perf_event_open(2) describes. */
#include "maprt/perf/perf_samples.h"

#include "maprt/arch/perf_registers.h"

struct perf_event_attr perf_event_to_sample(uint64_t config, uint32_t stack_bytes) {
  return (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE,
                                  .size = PERF_ATTR_SIZE_VER5,
                                  .config = config,
                                  .sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR |
                                                 PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN |
                                                 PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
                                  .exclude_kernel = 1,
                                  .exclude_hv = 1,
                                  .exclude_callchain_kernel = 1,
                                  .exclude_callchain_user = 1,
                                  .use_clockid = 1,
                                  .clockid = CLOCK_MONOTONIC,
                                  .sample_regs_user = perf_register_mask,
                                  .sample_stack_user = stack_bytes};
}

void perf_event_include_kernel(struct perf_event_attr *event, bool wants_stack) {
  event->exclude_kernel = 0;
  event->exclude_callchain_kernel = !wants_stack;
}

/* False for a thread that is ending, and has no registers of its own any more. */
static bool read_sample(const uint64_t *words, size_t count, struct perf_sample *sample) {
  union {
    uint64_t word;
    struct perf_event_header header;
  } first = {words[0]};
  if (first.header.size > count * sizeof *words) return false;
  sample->is_in_kernel =
      (first.header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
  sample->time = *++words;
  sample->address = *++words;
  sample->count = *++words;
  size_t depth = *++words;
  bool is_marked = depth && words[1] == PERF_CONTEXT_KERNEL;
  sample->kernel_stack = words + 1 + is_marked;
  sample->kernel_depth = depth - is_marked;
  words += 1 + depth;
  if (*words++ != PERF_SAMPLE_REGS_ABI_64) return false;
  perf_registers_read(words, &sample->machine);
  words += __builtin_popcountl(perf_register_mask);
  size_t room = *words++;
  sample->stack = (const char *)words;
  sample->stack_size = room ? words[room / sizeof *words] : 0;
  return true;
}

bool perf_sample_take(struct perf_event_mmap_page *ring, uint64_t *words, size_t count,
                      struct perf_sample *sample) {
  sample->follows_loss = false;
  for (uint32_t type; (type = perf_ring_take(ring, words, count));) {
    if (type == PERF_RECORD_SAMPLE && read_sample(words, count, sample)) return true;
    sample->follows_loss = true;
  }
  return false;
}
