/* A count has no stack, so the latest sample in its function stands in for one. */
#include "attach/counting/counting.h"

#include "attach/counting/installation.h"
#include "attach/stacks/paths.h"
#include "attach/target/memory.h"
#include "attach/tasks/tasks.h"
#include "attach/variables/locating.h"
#include "instrumenter/wrapper/system/proc.h"
#include "maprt/counting/units.h"
#include "maprt/sas/slots.h"
#include "nvmodel/containers/for_each.h"

/* In the processor's ticks. The lease is some seconds, since a search of all memory may take one.
 */
#define LEASE (1UL << 33)
enum { SHORTEST_GAP = 1 << 19 };
/* Each count costs the program and the attacher about a microsecond. With half as many, whole runs
 * of a program's large loops are skipped, and three seconds give its bytes only within a quarter.
 */
enum { MOST_COUNTS_PER_SECOND = 30000, REVIEW_TIME = 50000000 };
enum { STARTING_NAPS = 50, NAP_MICROSECONDS = 2000, MOST_WAITING_COUNTS = 1 << 16 };

static enum installation stage;
static uint64_t state, taken, stuck_at, gap = SHORTEST_GAP;
static GPtrArray *functions; /* by slot id */
static GArray *waiting;      /* struct agent_count, for the first sample in their function */

static struct agent_terms terms(void) {
  return (struct agent_terms){processor_ticks() + LEASE, gap};
}

/* A callee's counts may be kept by its caller, which is then the one on the stack. */
static const struct noun *function_of(const struct slot *slot) {
  const struct table_scope *scopes = slot->unit->table.scopes;
  const GSList *counted = slot->entered ? slot->entered : slot->iterated;
  uint32_t scope = slot->sites ? ((const struct table_site *)slot->sites->data)->scope
                   : counted   ? (uint32_t)((const struct table_scope *)counted->data - scopes)
                               : TABLE_NONE;
  while (scope != TABLE_NONE && scopes[scope].kind == SCOPE_CALLED) scope = scopes[scope].parent;
  return scope == TABLE_NONE ? NULL : slot->unit->scopes[scope]->function;
}

/* A stride's slot has no scope, and belongs to the one before it. */
static void list_functions(const struct loaded_unit *unit) {
  const struct noun *function = NULL;
  g_ptr_array_set_size(functions,
                       (int)MAX(functions->len, unit->first_slot + unit->header.slot_count));
  for (uint32_t i = 0; i < unit->header.slot_count; i++) {
    const struct noun *own = function_of(&unit->tables->slots[i]);
    functions->pdata[unit->first_slot + i] = (void *)(function = own ? own : function);
  }
}

static void advance(void) {
  if (stage == INSTALLATION_PENDING) stage = installation_continue(terms(), &state, &taken);
  segment->flags = (segment->flags & ~SEGMENT_LACKS_COUNTS) |
                   (stage == INSTALLATION_DONE ? 0 : SEGMENT_LACKS_COUNTS);
}

void counting_begin(void) {
  functions = g_ptr_array_new();
  waiting = g_array_new(FALSE, FALSE, sizeof(struct agent_count));
  for (unsigned i = 0; i < binaries->len; i++) {
    const struct binary *binary = binaries->pdata[i];
    if (binary->has_other_probes) segment->flags |= SEGMENT_LACKS_COUNTS;
    FOR_EACH(const struct loaded_unit, unit, binary->units) { list_functions(unit); }
  }
  if (!units_exist()) return;
  stage = installation_begin();
  for (int naps = 0; advance(), stage == INSTALLATION_PENDING && naps < STARTING_NAPS; naps++)
    g_usleep(NAP_MICROSECONDS);
}

static void record(const struct agent_count *count, struct stack *guide) {
  struct thread *thread = tasks_thread_of(count->tid);
  if (!thread ||
      (slot_traits[count->slot] & __parlance_trait_once_per_team && count->tid != target_pid))
    return;
  struct viewpoint viewpoint = {guide, NULL};
  if (guide && paths_guide_of_worker(guide))
    viewpoint = (struct viewpoint){paths_guide_of_worker(guide), guide};
  records_add(&thread->records,
              (struct segment_record){
                  RECORD_COUNT, .node = guide ? paths_node_within(guide) : 0,
                  .context = count->address ? locate(count->address, viewpoint).owner : 0,
                  .count = {count->slot, .executions = count->executions}});
}

static struct stack *guide_of(const struct agent_count *count) {
  return paths_guide_in(functions->pdata[count->slot]);
}

static void record_waiting(bool is_last_chance) {
  unsigned kept = 0;
  FOR_EACH(const struct agent_count, count, waiting) {
    if (guide_of(count) || is_last_chance)
      record(count, guide_of(count));
    else
      g_array_index(waiting, struct agent_count, kept++) = *count;
  }
  g_array_set_size(waiting, kept);
}

/* An entry that its thread has yet to finish is waited for once. */
static void take_entries(const struct agent_count *log, size_t count) {
  for (const struct agent_count *entry = log; entry < log + count; entry++, taken++) {
    if (entry->number <= taken && stuck_at != taken + 1) {
      stuck_at = taken + 1;
      return;
    }
    if (entry->number != taken + 1 || entry->slot >= functions->len) continue;
    if (guide_of(entry))
      record(entry, guide_of(entry));
    else
      g_array_append_val(waiting, *entry);
  }
}

static void take_log(void) {
  static struct agent_count log[AGENT_LOG_ENTRIES];
  uint64_t logged = memory_word(state + offsetof(struct agent_state, logged));
  if (logged > taken + AGENT_LOG_ENTRIES) {
    segment_count_loss(LOSS_LOGGED_COUNTS);
    taken = logged - AGENT_LOG_ENTRIES / 2;
  }
  for (uint64_t end = taken; taken == end && taken < logged;) {
    size_t first = taken % AGENT_LOG_ENTRIES,
           count = MIN(logged - taken, AGENT_LOG_ENTRIES - first);
    end = taken + count;
    if (memory_read_afresh(state + offsetof(struct agent_state, log) + first * sizeof *log, log,
                           count * sizeof *log))
      take_entries(log, count);
  }
}

static void review_gap(void) {
  static uint64_t since, taken_before;
  uint64_t now = proc_clock();
  if (now - since < REVIEW_TIME) return;
  double rate = since ? (double)(taken - taken_before) * 1e9 / (double)(now - since) : 0;
  if (rate > MOST_COUNTS_PER_SECOND) gap += gap * (rate > 4 * MOST_COUNTS_PER_SECOND ? 3 : 1);
  if (rate < MOST_COUNTS_PER_SECOND / 4.0 && gap > SHORTEST_GAP) gap /= 2;
  since = now;
  taken_before = taken;
  struct agent_terms renewed = terms();
  memory_write(state + offsetof(struct agent_state, terms), &renewed, sizeof renewed);
  record_waiting(waiting->len > MOST_WAITING_COUNTS);
}

void counting_collect(void) {
  if (stage == INSTALLATION_PENDING) advance();
  if (stage != INSTALLATION_DONE) return;
  take_log();
  review_gap();
}

void counting_end(void) {
  if (stage != INSTALLATION_DONE) return;
  memory_write(state + offsetof(struct agent_state, terms), &(struct agent_terms){0},
               sizeof(struct agent_terms));
  record_waiting(true);
}
