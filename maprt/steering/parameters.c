/* A variable is read and written only inside the program's own calls. */
#include "maprt/steering/parameters.h"

#include "maprt/publishing/publish.h"
#include "maprt/steering/journal.h"
#include "maprt/steering/steering.h"
#include "maprt/team/team.h"
#include "parlance.h"

#include <string.h>

_Static_assert((int)PARLANCE_CHOICE == (int)PARAMETER_CHOICE, "parlance.h numbers types alike");

/* An order may come before its parameter is exposed, in a process that starts late. */
static struct parameter {
  struct segment_parameter state, *entry;
  void *variable;
  struct control_order wanted;
} parameters[CONTROL_MOST_PARAMETERS];
static unsigned parameter_count;
static bool wants_look;
static struct series entries = {.kind = CHUNK_PARAMETERS,
                                .entry_size = sizeof(struct segment_parameter)};

static struct parameter *find_or_add(const char *name) {
  for (unsigned i = 0; i < parameter_count; i++)
    if (!strncmp(parameters[i].state.name, name, CONTROL_NAME_SIZE - 1)) return &parameters[i];
  if (parameter_count == CONTROL_MOST_PARAMETERS) {
    segment_count_loss(LOSS_NAMES);
    return NULL;
  }
  journal_copy_name(parameters[parameter_count].state.name, name);
  return &parameters[parameter_count++];
}

/* The serial goes last, since it tells the sender that the value is the outcome. */
static void write_entry(struct parameter *parameter) {
  bool is_new = !parameter->entry;
  if (is_new && !(parameter->entry = series_next(&entries))) return;
  struct segment_parameter state = parameter->state;
  state.serial = parameter->entry->serial;
  *parameter->entry = state;
  STORE(parameter->entry->serial, parameter->state.serial);
  if (is_new) series_commit(&entries);
}

void parameters_rewrite(void) {
  series_restart(&entries);
  for (unsigned i = 0; i < parameter_count; i++) {
    parameters[i].entry = NULL;
    write_entry(&parameters[i]);
  }
}

void parameters_ask_for_look(void) { POKE(wants_look, true); }

void parameters_order(const struct control_order *order) {
  struct parameter *parameter = find_or_add(order->text);
  if (parameter) parameter->wanted = *order;
  parameters_ask_for_look();
}

static union control_value read_variable(const struct parameter *parameter) {
  const void *variable = parameter->variable;
  switch (parameter->state.type) {
  case PARAMETER_REAL: return (union control_value){.real = *(const double *)variable};
  case PARAMETER_LONG: return (union control_value){*(const long *)variable};
  case PARAMETER_BOOLEAN: return (union control_value){*(const int *)variable != 0};
  default: return (union control_value){*(const int *)variable};
  }
}

static void write_variable(const struct parameter *parameter, union control_value value) {
  switch (parameter->state.type) {
  case PARAMETER_REAL: *(double *)parameter->variable = value.real; break;
  case PARAMETER_LONG: *(long *)parameter->variable = value.integer; break;
  default: *(int *)parameter->variable = (int)value.integer; break;
  }
}

static bool allows(const struct segment_parameter *state, const struct control_order *order) {
  union control_value value = order->value;
  if (order->number != state->type) return false;
  if (state->type == PARAMETER_REAL)
    return value.real >= state->least.real && value.real <= state->most.real;
  return value.integer >= state->least.integer && value.integer <= state->most.integer;
}

static void change(struct parameter *parameter, union control_value value) {
  struct control_setting before = {parameter->state.type, .value = parameter->state.value};
  journal_copy_name(before.text, parameter->state.name);
  struct control_setting after = before;
  after.value = parameter->state.value = value;
  write_variable(parameter, value);
  journal_add_change(ORDER_SET, &before, &after);
}

static bool settle(struct parameter *parameter) {
  struct segment_parameter *state = &parameter->state;
  const struct control_order *order = &parameter->wanted;
  state->value = read_variable(parameter);
  bool changes = order->serial > state->serial && allows(state, order) &&
                 order->value.integer != state->value.integer;
  if (changes) change(parameter, order->value);
  state->serial = order->serial;
  write_entry(parameter);
  return changes;
}

static SLOW_PATH bool settle_all(void) {
  bool has_changed = false;
  if (!tables_lock()) return false;
  POKE(wants_look, false);
  for (unsigned i = 0; i < parameter_count; i++)
    if (parameters[i].state.type) has_changed |= settle(&parameters[i]);
  tables_unlock();
  return has_changed;
}

static int steering_point(void) {
  ENTERED thread = runtime_enter();
  if (!thread) return 0;
  steering_poll(thread, thread_now(thread));
  bool has_changed = UNLIKELY(PEEK(wants_look)) && settle_all();
  POKE(steering_of(thread)->points, steering_of(thread)->points + 1);
  return has_changed;
}

static void describe(struct segment_parameter *state, const struct parlance_parameter *given) {
  const char *choices = given->choices ? given->choices : "";
  size_t length = strnlen(choices, sizeof state->choices - 1);
  memcpy(state->choices, choices, length);
  state->choices[length] = '\0';
  state->least.integer = given->least;
  state->most.integer = given->most;
  for (size_t i = 0; i < length; i++) state->most.integer += choices[i] == '|';
  if (given->type != PARLANCE_DOUBLE) return;
  state->least.real = given->least_real;
  state->most.real = given->most_real;
}

static void bind(struct parameter *parameter, const struct parlance_parameter *given) {
  parameter->variable = given->variable;
  parameter->state.type = given->variable ? (uint32_t)given->type : PARAMETER_WITHDRAWN;
  describe(&parameter->state, given);
  if (parameter->state.type) parameter->state.value = read_variable(parameter);
  write_entry(parameter);
  parameters_ask_for_look();
}

static void expose(const struct parlance_parameter *given) {
  if (!given->name || !*given->name || (unsigned)given->type > PARAMETER_CHOICE) return;
  ENTERED thread = runtime_enter();
  if (!thread) return;
  publish();
  if (!tables_lock()) return;
  struct parameter *parameter = find_or_add(given->name);
  if (parameter) bind(parameter, given);
  tables_unlock();
}

EXPORTED const struct parlance_steering parlance_steering_1 = {expose, steering_point};
