/* Carries out the orders that concern measurement, and hands on those for the program. */
#include "maprt/steering/steering.h"

#include "maprt/counting/focus.h"
#include "maprt/events/files.h"
#include "maprt/events/roots.h"
#include "maprt/os/images.h"
#include "maprt/steering/breakpoints.h"
#include "maprt/steering/journal.h"
#include "maprt/steering/orders.h"
#include "maprt/steering/parameters.h"
#include "maprt/team/team.h"
#include "maprt/thread/pauses.h"

#include <string.h>

enum { POLL_INTERVAL = 20000000 };

struct team_orders team_orders = {.looks = 1};
static uint64_t next_poll = UINT64_MAX, phase_serial;
static enum control_level resumed_level;
static bool adds_to_focus;
static int unloading;

static struct control_setting measurement(void) {
  struct control_setting setting = {.number = journal->level};
  if (journal->level == LEVEL_COARSE) journal_copy_name(setting.text, journal->focus);
  return setting;
}

static void add_to_focus(const char *name) {
  size_t length = adds_to_focus ? strlen(journal->focus) : 0;
  if (!length)
    journal_copy_name(journal->focus, name);
  else if (length + strlen(name) + sizeof ", , ..." <= sizeof journal->focus)
    stpcpy(stpcpy(journal->focus + length, ", "), name);
  else if (length + sizeof ", ..." <= sizeof journal->focus && journal->focus[length - 1] != '.')
    stpcpy(journal->focus + length, ", ...");
  adds_to_focus = true;
}

static void forget_focus(void) {
  focus_clear();
  adds_to_focus = false;
}

/* A null `focus` leaves that as it is. */
static void set_level(enum control_level level, const char *focus) {
  struct control_setting before = measurement();
  if (focus) add_to_focus(focus);
  journal->level = level;
  if (level != LEVEL_PAUSED) resumed_level = level;
  struct control_setting after = measurement();
  bool differs = before.number != level || strcmp(before.text, after.text) != 0;
  if (differs || level == LEVEL_COARSE) focus_set_level(level);
  if (!differs) return;
  journal_add_change(ORDER_LEVEL, &before, &after);
  pauses_set(level == LEVEL_PAUSED, journal->totals.time);
}

static void order_level(uint32_t level) {
  if (level > LEVEL_PAUSED) return;
  if (level != LEVEL_PAUSED) forget_focus();
  set_level(level, level == LEVEL_PAUSED ? NULL : "");
}

static void order_phase(const struct control_order *order) {
  struct control_setting before = {0}, after = {0};
  journal_copy_name(before.text, journal->phase);
  journal_copy_name(after.text, order->text);
  journal_copy_name(journal->phase, order->text);
  journal_add_change(ORDER_PHASE, &before, &after);
  STORE(phase_serial, order->serial);
}

/* The sender has done the rest, which concerns the page cache and not a descriptor. */
static void order_advice(const struct control_order *order) {
  struct control_setting after = {.number = order->number};
  journal_copy_name(after.text, order->text);
  if (order->number <= POSIX_FADV_SEQUENTIAL)
    files_advise((uint64_t)order->value.integer, (int)order->number);
  journal_add_change(ORDER_ADVICE, &(struct control_setting){.number = UINT32_MAX}, &after);
}

static void carry_out(const struct control_order *order) {
  switch (order->kind) {
  case ORDER_LEVEL: order_level(order->number); break;
  case ORDER_RESUME: set_level(resumed_level, NULL); break;
  case ORDER_FORGET_FOCUS: forget_focus(); break;
  case ORDER_SLOTS: focus_add_slots(order); break;
  case ORDER_FOCUS: set_level(LEVEL_COARSE, order->text); break;
  case ORDER_PHASE: order_phase(order); break;
  case ORDER_SCHEDULE: team_orders.schedule = *order; break;
  case ORDER_THREADS: team_orders.threads = *order; break;
  case ORDER_SET: parameters_order(order); break;
  case ORDER_ADVICE: order_advice(order); break;
  case ORDER_WATCH_FAULTS:
  case ORDER_GO_ON:
  case ORDER_STOP: breakpoints_order(order); break;
  default: break;
  }
}

static bool take(const struct control_order *order) {
  if (!tables_lock()) return false;
  bool is_possible = !LOAD(unloading);
  if (is_possible && order->serial > journal->serial) {
    LOG("order %lu, of kind %u", order->serial, order->kind);
    carry_out(order);
    STORE(journal->serial, order->serial);
  }
  tables_unlock();
  return is_possible;
}

void steering_take_orders(void) { orders_read(take); }

void steering_update_totals(void) {
  if (!tables_lock()) return;
  journal_update_totals();
  tables_unlock();
}

static SLOW_PATH void look_for_orders(uint64_t due, uint64_t time) {
  if (!REPLACE(next_poll, &due, time + POLL_INTERVAL)) return;
  steering_take_orders();
  steering_update_totals();
  ADD(team_orders.looks, 1);
  parameters_ask_for_look();
}

static FAST_PATH void poll_orders(uint64_t time) {
  uint64_t due = PEEK(next_poll);
  if (UNLIKELY(time >= due)) look_for_orders(due, time);
}

static SLOW_PATH void enter_phase(struct thread *thread) {
  char name[CONTROL_NAME_SIZE];
  if (!tables_lock()) return;
  journal_copy_name(name, journal->phase);
  steering_of(thread)->phase_serial = phase_serial;
  tables_unlock();
  roots_start_phase(name);
}

static FAST_PATH bool is_out_of_phase(const struct thread *thread) {
  return UNLIKELY(steering_of(thread)->phase_serial != PEEK(phase_serial));
}

void steering_poll(struct thread *thread, uint64_t time) {
  poll_orders(time);
  breakpoints_arm(thread);
  if (is_out_of_phase(thread)) enter_phase(thread);
}

/* The quick path of a request changes the set of active sentences without entering the runtime. */
void steering_at_sample(struct thread *thread, const ucontext_t *machine, uint64_t time) {
  ADD(journal->samples, 1);
  poll_orders(time);
  breakpoints_arm(thread);
  if (is_out_of_phase(thread) && images_role_of(frame_of(machine).instruction) != IMAGE_OWN)
    enter_phase(thread);
}

void steering_begin(void) {
  orders_begin();
  if (!tables_lock()) return;
  journal_begin();
  tables_unlock();
  STORE(next_poll, 0);
  steering_poll(local.thread, clock_now());
}

void steering_restart_in_child(void) {
  STORE(unloading, 0);
  journal_begin();
  parameters_rewrite();
  struct control_setting inherited = measurement();
  if (inherited.number != LEVEL_FULL)
    journal_add_change(ORDER_LEVEL, &(struct control_setting){.number = LEVEL_FULL}, &inherited);
}

/* Taking the lock waits out an order that is under way. */
void steering_before_unload(void) {
  __atomic_add_fetch(&unloading, 1, __ATOMIC_SEQ_CST);
  ENTERED thread = runtime_enter();
  if (thread && tables_lock()) tables_unlock();
}

void steering_after_unload(void) {
  int count = LOAD(unloading);
  while (count > 0 && !REPLACE(unloading, &count, count - 1)) continue;
}
