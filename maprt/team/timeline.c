/* Keeps rings of moments with ever longer steps, so that a wait of any length finds one that covers
 * it. Readers take no lock: a moment that is overwritten under them gives one wrong cause. */
#include "maprt/team/timeline.h"

enum { FIRST_STEP = 1000000, STEP_FACTOR_BITS = 2, LOCK_TIMELINE_BITS = 3, JITTER_BITS = 16 };

static struct lock_timeline {
  struct timeline timeline;
  bool is_being_written;
} lock_timelines[1 << LOCK_TIMELINE_BITS];

static uint64_t step_of(unsigned ring) { return (uint64_t)FIRST_STEP << ring * STEP_FACTOR_BITS; }

/* Each lies somewhere else in its step, or it could keep in time with the program's own rhythm. */
static uint64_t place_of_moment(uint64_t index, uint64_t step) {
  return index * step + ((hash_index(index + 1, JITTER_BITS)) * step >> JITTER_BITS);
}

static void write_moment(struct moment *to, struct moment moment) {
  POKE(to->time, moment.time);
  POKE(to->lock, moment.lock);
  POKE(to->cause.instruction, moment.cause.instruction);
  POKE(to->cause.node, moment.cause.node);
  POKE(to->cause.context, moment.cause.context);
}

static struct cause read_cause(const struct cause *cause) {
  return (struct cause){PEEK(cause->instruction), PEEK(cause->node), PEEK(cause->context)};
}

/* `last` is the moment at the end of `length`. */
static void extend(struct timeline *timeline, struct moment last, uint64_t length, bool is_spread) {
  uint64_t total = timeline->length += length, earliest = timeline->latest + 1;
  timeline->next_moment = UINT64_MAX;
  for (unsigned ring = 0; ring < TIMELINE_RINGS; ring++) {
    uint64_t step = step_of(ring), index = timeline->counts[ring], place;
    if (total / step > index + RING_MOMENTS) index = total / step - RING_MOMENTS;
    for (; (place = place_of_moment(index, step)) < total; index++) {
      struct moment moment = last;
      if (is_spread) moment.time -= lesser(total - place - 1, last.time);
      moment.time = greater(moment.time, earliest);
      write_moment(&timeline->rings[ring][index % RING_MOMENTS], moment);
    }
    if (index != timeline->counts[ring]) STORE(timeline->counts[ring], index);
    timeline->next_moment = lesser(timeline->next_moment, place);
  }
  STORE(timeline->latest, greater(last.time, earliest));
}

static struct lock_timeline *shared_by(uintptr_t lock) {
  return &lock_timelines[hash_index(lock, LOCK_TIMELINE_BITS)];
}

const struct timeline *timeline_of_lock(uintptr_t lock) { return &shared_by(lock)->timeline; }

/* A signal handler cannot wait for another writer, and a lost moment matters little. */
static void extend_for_lock(struct moment last, uint64_t length, bool is_spread) {
  struct lock_timeline *shared = shared_by(last.lock);
  if (__atomic_test_and_set(&shared->is_being_written, __ATOMIC_ACQUIRE)) return;
  extend(&shared->timeline, last, length, is_spread);
  __atomic_clear(&shared->is_being_written, __ATOMIC_RELEASE);
}

static bool is_held_further_out(const struct team_state *work, uint32_t index) {
  for (uint32_t i = 0; i < index; i++)
    if (work->held[i] == work->held[index]) return true;
  return false;
}

void timeline_add(struct thread *thread, struct cause cause, uint64_t end, uint64_t length,
                  bool is_spread) {
  struct team_state *work = team_of(thread);
  STORE(work->timeline.latest, timeline_latest(thread));
  uint64_t before = work->timeline.counts[0];
  extend(&work->timeline, (struct moment){end, 0, cause}, length, is_spread);
  uint64_t steps = work->timeline.counts[0] - before;
  if (!steps) return;
  for (uint32_t i = 0; i < work->held_count; i++)
    if (work->held[i] != ORDERED && !is_held_further_out(work, i))
      extend_for_lock((struct moment){end, work->held[i], cause}, steps * FIRST_STEP, is_spread);
  if (work->takes_turns && !(work->activity == AWAITING_LOCK && work->awaited == ORDERED))
    extend_for_lock((struct moment){end, ORDERED, cause}, steps * FIRST_STEP, is_spread);
}

static const struct moment *moment_at(const struct timeline *timeline, unsigned ring,
                                      uint64_t index) {
  return &timeline->rings[ring][index % RING_MOMENTS];
}

static unsigned finest_ring_back_to(const struct timeline *timeline, uint64_t time) {
  unsigned ring = 0;
  for (; ring + 1 < TIMELINE_RINGS; ring++) {
    uint64_t count = LOAD(timeline->counts[ring]);
    if (count <= RING_MOMENTS || PEEK(moment_at(timeline, ring, count)->time) <= time) break;
  }
  return ring;
}

static uint64_t visit_own(struct period period, moment_visitor *visit, void *data) {
  const struct timeline *timeline =
      period.thread ? &team_of(period.thread)->timeline : timeline_of_lock(period.lock);
  unsigned ring = finest_ring_back_to(timeline, period.begin);
  uint64_t count = LOAD(timeline->counts[ring]), first = count, total = 0;
  while (first > 0 && count - first < RING_MOMENTS &&
         PEEK(moment_at(timeline, ring, first - 1)->time) > period.begin)
    first--;
  for (uint64_t index = first; index < count; index++) {
    const struct moment *moment = moment_at(timeline, ring, index);
    uint64_t time = PEEK(moment->time);
    if (time > period.until || PEEK(moment->lock) != period.lock) continue;
    if (visit) visit(data, read_cause(&moment->cause), time, step_of(ring));
    total += step_of(ring);
  }
  return total;
}

/* A start after the period is that of a later thread, which has been given the same state. */
uint64_t timeline_visit(struct period period, moment_visitor *visit, void *data) {
  uint64_t start = period.thread ? PEEK(period.thread->start_time) : 0, total = 0;
  if (start > period.begin && start <= period.until) {
    const struct thread *creator = PEEK(period.thread->creator);
    if (creator)
      total = timeline_visit((struct period){creator, period.begin, start - 1, 0}, visit, data);
    period.begin = start;
  }
  return total + visit_own(period, visit, data);
}
