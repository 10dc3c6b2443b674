/* Writes the state of steering and its changes, each with the totals of that moment. */
#include "maprt/steering/journal.h"

#include "maprt/steering/steering.h"
#include "maprt/team/team.h"

#include <string.h>

static struct segment_steering saved;
struct segment_steering *journal = &saved;
static struct control_totals inherited;
static struct series states = {.kind = CHUNK_STEERING, .entry_size = sizeof saved};
static struct series changes = {.kind = CHUNK_CHANGES, .entry_size = sizeof(struct segment_change)};

static uint64_t since(uint64_t start, uint64_t time) {
  return start && start < time ? time - start : 0;
}

static void add_thread(struct control_totals *totals, const struct thread *thread) {
  totals->thread_time += PEEK(thread->earlier_lives);
  totals->wait_time += PEEK(team_of(thread)->wait_time);
  totals->regions += PEEK(steering_of(thread)->regions);
  totals->points += PEEK(steering_of(thread)->points);
  if (!LOAD(thread->probes) || !thread->entry) return;
  totals->thread_time += since(PEEK(thread->entry->start_time), totals->time);
  if (PEEK(team_of(thread)->activity) != IN_CALL)
    totals->wait_time += since(LOAD(thread->entry->wait_start), totals->time);
}

static struct control_totals read_totals(void) {
  struct control_totals totals = {.time = clock_now()};
  FOR_EACH_THREAD(thread) add_thread(&totals, thread);
  return totals;
}

void journal_update_totals(void) {
  struct control_totals now = read_totals();
  journal->totals = (struct control_totals){
      now.time, now.thread_time - inherited.thread_time, now.wait_time - inherited.wait_time,
      now.regions - inherited.regions, now.points - inherited.points};
}

void journal_before_fork(void) { saved = *journal; }

void journal_begin(void) {
  series_restart(&states);
  series_restart(&changes);
  inherited = read_totals();
  saved.totals = (struct control_totals){.time = inherited.time};
  saved.samples = saved.is_asking = 0;
  saved.stopped_thread = 0;
  struct segment_steering *entry = series_add(&states, &saved);
  journal = entry ? entry : &saved;
}

void journal_add_change(enum order_kind kind, const struct control_setting *before,
                        const struct control_setting *after) {
  journal_update_totals();
  struct segment_change change = {kind, 0, journal->totals, *before, *after};
  if (!series_add(&changes, &change)) segment_count_loss(LOSS_RECORDS);
}

void journal_copy_name(char *name, const char *text) {
  strncpy(name, text, CONTROL_NAME_SIZE - 1);
  name[CONTROL_NAME_SIZE - 1] = '\0';
}
