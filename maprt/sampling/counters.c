/* Events are counted only in the program's own code, so their signal interrupts no system call. It
 * comes before the program has gone on, and finds the stack and the arrays as they were. */
#include "maprt/sampling/counters.h"

#include "maprt/events/names.h"
#include "maprt/memory/arrays.h"
#include "maprt/os/images.h"
#include "maprt/perf/kernel_samples.h"
#include "maprt/sampling/timer_signal.h"
#include "maprt/thread/pauses.h"
#include "maprt/unwind/callers.h"

enum { RING_BYTES = 16 << 10, SAMPLE_WORDS = 32 };

void counters_start(struct thread *thread) {
  for (unsigned i = 0; i < perf_settings.counter_count; i++) {
    struct perf_event_attr event = perf_event_of_counter(&perf_settings.counters[i], 0);
    int error;
    perf_of(thread)->counts[i] = 0;
    perf_of(thread)->counter_rings[i] =
        perf_ring_open((struct ring_request){&event, 0, RING_BYTES, TIMER_SIGNAL}, &error);
    if (error) segment_count_loss(LOSS_COUNTERS);
  }
}

void counters_stop(struct thread *thread) {
  for (unsigned i = 0; i < perf_settings.counter_count; i++) {
    perf_ring_close(perf_of(thread)->counter_rings[i]);
    perf_of(thread)->counter_rings[i] = NULL;
  }
}

static void record(struct thread *thread, const ucontext_t *machine,
                   const struct perf_sample *sample, const char *event, uint64_t count) {
  struct sample_place place = {.instruction = frame_of(&sample->machine).instruction};
  if (images_role_of(place.instruction) == IMAGE_OWN || is_paused()) return;
  uintptr_t address = perf_sample_data(sample);
  struct extent array = address ? arrays_locate(thread, address) : (struct extent){0};
  place.node = callers_of_sample(thread, machine);
  place.context = array.owner;
  place.offset = address - array.begin;
  perf_record_counter(thread, place, name_intern(NAME_EVENT, event, 0), count);
}

void counters_collect(struct thread *thread, const ucontext_t *machine) {
  struct perf_state *state = perf_of(thread);
  uint64_t words[SAMPLE_WORDS];
  struct perf_sample sample;
  for (unsigned i = 0; i < perf_settings.counter_count; i++)
    while (state->counter_rings[i] &&
           perf_sample_take(state->counter_rings[i], words, SAMPLE_WORDS, &sample)) {
      record(thread, machine, &sample, perf_settings.counters[i].name,
             sample.count - state->counts[i]);
      state->counts[i] = sample.count;
    }
}
