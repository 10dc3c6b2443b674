/* Turns logged or counted page faults into records. */
#include "maprt/memory/faults.h"

#include "maprt/memory/arrays.h"
#include "maprt/memory/heat_maps.h"
#include "maprt/os/images.h"
#include "maprt/sas/sas.h"
#include "maprt/thread/budget.h"

#include <sys/resource.h>

enum {
  /* Between two samples. */
  FAULTS_WORTH_A_RING = 128,
  /* Opened on a mere expectation, which thousands of short threads may raise. */
  MAX_EARLY_RINGS = 256,
  SMALLEST_SUSPECT = 64 << 10,
  /* Logging a fault adds a fifth to its cost, so later ones are sampled. The period is prime, since
   * a loop may fault on several arrays in turn. */
  EXACT_FAULTS = 1 << 13,
  SAMPLED_PERIOD = 31,
};

uint64_t *faults_by_context;
static uint32_t early_rings;

static uint64_t kernel_count(void) {
  struct rusage usage;
  usage.ru_minflt = usage.ru_majflt = 0;
  system_call(SYS_getrusage, RUSAGE_THREAD, (long)&usage, 0, 0);
  return (uint64_t)(usage.ru_minflt + usage.ru_majflt);
}

static void charge(struct thread *thread, struct extent array, struct fault fault, uint64_t count,
                   uint16_t flags) {
  struct segment_record key = {RECORD_FAULT, .node = sas_current(&local.probes),
                               .context = array.owner, .fault.instruction = fault.instruction};
  struct segment_record *record = context_is_symbol(array.owner)
                                      ? records_find_for_offset(&thread->side_records, key)
                                      : records_find(&thread->side_records, key);
  if (!record) return;
  record->flags |= flags;
  record->fault.samples++;
  record->fault.faults += count;
  record->fault.offset = fault.address - array.begin;
}

/* Takes the faults to be on consecutive pages: those after the address, or those up to it. */
static void guess(struct thread *thread, struct fault near, uint64_t count, bool are_after) {
  if (count == 0) return;
  struct extent array = near.address ? arrays_locate(thread, near.address) : (struct extent){0};
  charge(thread, array, near, count, RECORD_ESTIMATED);
  uintptr_t step = are_after ? SYSTEM_PAGE : -(uintptr_t)SYSTEM_PAGE;
  for (uintptr_t at = near.address; count > 0 && at - array.begin < array.size; count--, at += step)
    heat_note(thread, array, at, (struct heat_sample){HEAT_FIRST_TOUCH, RECORD_ESTIMATED, 1, 1});
}

static struct fault latest_fault(const struct paging *paging) {
  return (struct fault){paging->latest_instruction, paging->latest_address, 0};
}

static void remember(struct paging *paging, struct fault fault) {
  paging->latest_instruction = fault.instruction;
  paging->latest_address = fault.address;
}

static void sample_ring(struct paging *paging) {
  struct perf_event_mmap_page *sampled = fault_ring_open(SAMPLED_PERIOD, paging->signal);
  paging->logged = 0;
  if (!sampled) return;
  perf_ring_close(paging->ring);
  paging->ring = sampled;
  paging->period = SAMPLED_PERIOD;
}

void faults_read_ring(struct thread *thread) {
  struct paging *paging = paging_of(thread);
  uint16_t flags = paging->period > 1 ? RECORD_ESTIMATED : 0;
  for (struct fault fault; fault_ring_take(paging->ring, &fault); paging->logged++) {
    if (fault.lost) {
      guess(thread, latest_fault(paging), fault.lost * paging->period, true);
    } else if (images_role_of(fault.instruction) != IMAGE_OWN) {
      struct extent array = arrays_locate(thread, fault.address);
      charge(thread, array, fault, paging->period, flags);
      heat_note(thread, array, fault.address,
                (struct heat_sample){HEAT_FIRST_TOUCH, flags, 1, paging->period});
      remember(paging, fault);
      if (UNLIKELY(paging->signal)) ADD(faults_by_context[array.owner], paging->period);
    }
  }
  if (paging->period == 1 && paging->logged > EXACT_FAULTS && !budget_is_exact())
    sample_ring(paging);
}

static uint64_t take_unplaced(struct paging *paging, uint64_t count) {
  uint64_t unplaced = count > paging->placed ? count - paging->placed : 0;
  paging->placed = count;
  return unplaced;
}

/* They carry on from the fault that the latest sample fell into, if it did. */
static void place_rest(struct thread *thread, uint64_t count) {
  struct paging *paging = paging_of(thread);
  struct fault near = paging->was_in_fault ? latest_fault(paging) : (struct fault){0};
  guess(thread, near, take_unplaced(paging, count), true);
  paging->was_in_fault = false;
}

void faults_settle(struct thread *thread) {
  if (paging_of(thread)->ring)
    faults_read_ring(thread);
  else
    place_rest(thread, kernel_count());
}

static void open_ring(struct thread *thread) {
  struct paging *paging = paging_of(thread);
  paging->has_tried_ring = true;
  paging->period = 1;
  paging->ring = fault_ring_open(1, paging->signal);
}

void faults_signal(struct thread *thread, int signal) {
  struct paging *paging = paging_of(thread);
  faults_settle(thread);
  perf_ring_close(paging->ring);
  paging->signal = (uint8_t)signal;
  paging->logged = 0;
  faults_skip(thread);
  open_ring(thread);
}

void faults_expect(struct thread *thread) {
  if (paging_of(thread)->has_tried_ring || LOAD(early_rings) >= MAX_EARLY_RINGS) return;
  ADD(early_rings, 1);
  faults_settle(thread);
  open_ring(thread);
}

void faults_join_team(struct thread *thread) {
  if (!paging_of(thread)->has_tried_ring && LOAD(early_rings)) faults_expect(thread);
}

void faults_skip(struct thread *thread) { paging_of(thread)->placed = kernel_count(); }

void faults_end(struct thread *thread) {
  struct paging *paging = paging_of(thread);
  if (paging->ring || paging->was_in_fault) faults_settle(thread);
  perf_ring_close(paging->ring);
  *paging = (struct paging){0};
}

/* Faults that no sample or write accounts for wait for one that does. */
void faults_notice_sample(struct thread *thread, uint64_t count, const struct fault *fault) {
  struct paging *paging = paging_of(thread);
  faults_collect(thread);
  if (paging->ring) return;
  bool wants_ring = !paging->has_tried_ring && count >= paging->placed + FAULTS_WORTH_A_RING;
  if (fault) {
    guess(thread, *fault, take_unplaced(paging, count), false);
    remember(paging, *fault);
    paging->was_in_fault = true;
  } else if (paging->was_in_fault) {
    place_rest(thread, count);
  }
  if (!wants_ring) return;
  open_ring(thread);
  if (paging->ring) place_rest(thread, count);
}

void faults_notice_write(struct thread *thread, struct extent array, uintptr_t address) {
  struct paging *paging = paging_of(thread);
  if (paging->ring || array.size < SMALLEST_SUSPECT) return;
  uint64_t count = kernel_count();
  if (paging->was_in_fault) place_rest(thread, count);
  /* The runtime has faults of its own, which must not pile up on an array that had none. */
  uint64_t unplaced = count - paging->placed, pages = array.size / SYSTEM_PAGE + 1;
  if (unplaced < SMALLEST_SUSPECT / SYSTEM_PAGE) return;
  paging->placed += lesser(unplaced, pages);
  guess(thread, (struct fault){.address = address}, lesser(unplaced, pages), false);
}
